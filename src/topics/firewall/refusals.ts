import { joinedWords, programOf } from '../../artifacts/command.js';
import type { CommandEvent } from '../../artifacts/event.js';
import type { Model } from '../../link/model.js';
import { nodeHosts } from '../host/nodes.js';
import type { FirewallRefusal } from './calls.js';
import { firewalldRefusal } from './firewalld.js';
import { ufwRefusal } from './ufw.js';

/** ufw lets ICMP in by itself, so its refusal costs nothing unless it ends the run. */
function asksForPingInVain({ command, onFailure }: CommandEvent): boolean {
  return /\bufw .*\bicmp\b/.test(joinedWords(command.argv)) && onFailure !== 'stops';
}

/** The commands of a flow on a node's machine that ufw or firewalld refuses. */
export function firewallRefusals(model: Model): FirewallRefusal[] {
  const steps = new Set(
    model
      .of(nodeHosts)
      .flatMap(({ host }) =>
        host
          .steps(/^\S*(ufw|firewall-cmd) /)
          .flatMap(({ event }) => (event.kind === 'command' && !event.placement.flow.isolated ? event : [])),
      ),
  );
  return [...steps]
    .filter((event) => !asksForPingInVain(event))
    .flatMap(
      ({ command }) => (programOf(command) === 'ufw' ? ufwRefusal : firewalldRefusal)(command.argv.slice(1)) ?? [],
    );
}
