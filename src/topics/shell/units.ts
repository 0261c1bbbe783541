import { joinedWords } from '../../artifacts/command.js';
import type { CommandEvent } from '../../artifacts/event.js';
import { canShareHost } from '../../artifacts/placement.js';
import type { Mistake } from '../../artifacts/slip.js';
import { launches } from '../../installers/k3s/launch/launches.js';
import type { Model } from '../../link/model.js';
import { spanKey } from '../../text/span.js';
import { didYouMean } from '../../text/wording.js';
import { only, uniqueBy } from '../../values/collections.js';
import { isImplied } from '../../values/guard.js';
import { buildingCommands, machineAt } from './steps.js';

const STARTS =
  /^systemctl (?:--now )?(?:enable|start|restart) (?:--now )?(k3s(?:-(?:agent|server|node|worker|master))?)(?:\.service)?( --now)?$/;

/** The installer calls the unit of a server `k3s`, and that of an agent `k3s-agent`. */
function ofK3s(model: Model, use: CommandEvent, unit: string): Mistake[] {
  const own = model
    .of(launches)
    .filter((launch) => launch.placement.flow === use.placement.flow && canShareHost(launch, use));
  const role = only(own.map((launch) => (launch.by === 'installer' ? launch.role : undefined)));
  const [first] = own;
  const made = role === 'agent' ? 'k3s-agent' : 'k3s';
  if (
    !first ||
    role === undefined ||
    unit === made ||
    !isImplied(use.placement.guards, first.placement.guards) ||
    own.some(
      ({ env, roleFrom }) =>
        env.variables.has('INSTALL_K3S_NAME') || env.rest === 'unseen' || (!roleFrom && unit === 'k3s-agent'),
    ) ||
    machineAt(model, use)
      .steps(new RegExp(String.raw`system/${unit}\.service(?!\.)`))
      .some(({ event }) => event.kind === 'write')
  )
    return [];
  return [
    {
      at: use.at,
      message: `the installer makes no unit \`${unit}\` on ${role === 'agent' ? 'an agent' : 'a server'}${didYouMean(made)}`,
      related: { at: first.at, message: 'it is run here' },
    },
  ];
}

/** Units that are started on a machine whose own steps install another. */
export function absentUnits(model: Model): Mistake[] {
  const found = model.of(buildingCommands).flatMap((use) => {
    const unit = STARTS.exec(joinedWords(use.command.argv))?.[1];
    return unit === undefined || use.onFailure === 'expected' ? [] : ofK3s(model, use, unit);
  });
  return uniqueBy(found, ({ at }) => spanKey(at));
}
