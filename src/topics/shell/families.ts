import { programOf } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import { spanKey } from '../../text/span.js';
import { uniqueBy } from '../../values/collections.js';
import { namedManager } from './packages.js';
import { buildingEvents } from './scope.js';

const TESTS_SYSTEM =
  /^ansible_(?:facts\W+)?(?:os_family|distribution)\W* ?== ?["'](Debian|Ubuntu|RedHat|CentOS|Rocky|AlmaLinux|Fedora)["']$/;

/** The package manager that a step works with. */
function managerOf(event: Event): 'apt' | 'yum' | undefined {
  if (event.kind === 'write')
    return event.destination.startsWith('/etc/apt/')
      ? 'apt'
      : event.destination.startsWith('/etc/yum.repos.d/')
        ? 'yum'
        : undefined;
  return event.kind === 'command' && /^(apt|apt-get|yum|dnf)$/.test(programOf(event.command))
    ? namedManager(event.command)
    : undefined;
}

/** Steps for one family of systems that run only on the other. */
export function stepsOfOtherFamily(model: Model): Mistake[] {
  const found = [...model.of(buildingEvents).values()].flat().flatMap((event) => {
    const { guards } = event.placement;
    const manager = guards.length > 0 ? managerOf(event) : undefined;
    const systems = (manager ? guards : []).flatMap(
      ({ condition, arm }) => (arm === 0 && TESTS_SYSTEM.exec(condition)?.[1]) || [],
    );
    // With tests for both families, it runs nowhere.
    const [system] = systems;
    if (system === undefined || systems.some((each) => /Debian|Ubuntu/.test(each) === (manager === 'apt'))) return [];
    const { file } = event.at;
    const includer = model.artifacts.entries.find(
      ({ text }) =>
        text.at.file !== file && text.value.includes(file.path.replace(/.*\//, '')) && text.value.includes(system),
    );
    const include = includer?.text.match(new RegExp(String.raw`^.*== ?["']${system}["'].*`, 'm'))?.whole;
    return {
      at: event.at,
      message: `this step is for ${manager ?? ''}, and runs only on ${system}`,
      related: include && !file.content.includes(system) ? { at: include.at, message: 'the condition' } : undefined,
    };
  });
  return uniqueBy(
    uniqueBy(found, ({ at }) => spanKey(at)),
    ({ at, message }) => `${at.file.path} ${message}`,
  );
}
