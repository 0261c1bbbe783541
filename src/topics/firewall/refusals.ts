import { joinedWords, programOf, type Command } from '../../artifacts/command.js';
import type { Model } from '../../link/model.js';
import { isYamlName } from '../../text/paths.js';
import { lineAt } from '../../text/span.js';
import { nodeHosts } from '../host/nodes.js';
import type { FirewallRefusal } from './calls.js';
import { firewalldRefusal } from './firewalld.js';
import { ufwRefusal } from './ufw.js';

/** ufw lets ICMP in by itself, so its refusal costs nothing unless it ends the run. */
function asksForPingInVain({ argv, at }: Command): boolean {
  const endsRun = /^[ \t]*set +-(\w*e|o errexit)|^#!.* -\w*e/m.test(at.file.content) || isYamlName(at.file.path);
  return /\bufw .*\bicmp\b/.test(joinedWords(argv)) && (!endsRun || lineAt(at).includes('||'));
}

/** The commands of a flow on a node's machine that ufw or firewalld refuses. */
export function firewallRefusals(model: Model): FirewallRefusal[] {
  const steps = new Set(
    model
      .of(nodeHosts)
      .flatMap(({ host }) =>
        host
          .steps(/^\S*(ufw|firewall-cmd) /)
          .flatMap(({ event }) => (event.kind === 'command' && !event.placement.flow.isolated ? event.command : [])),
      ),
  );
  return [...steps]
    .filter((command) => !asksForPingInVain(command))
    .flatMap((command) => (programOf(command) === 'ufw' ? ufwRefusal : firewalldRefusal)(command.argv.slice(1)) ?? []);
}
