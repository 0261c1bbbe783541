import { programOf, type Command } from '../../artifacts/command.js';
import type { Model } from '../../cluster/model.js';
import { folderOf, isInside } from '../../text/paths.js';
import { Text } from '../../text/text.js';
import { ANY_VERSION, compareVersions, type Version, type VersionRange } from '../../values/version.js';
import { setups, type Setup } from './setups.js';

const REQUIREMENT = /^(ansible(?:[-_]core|-base)?) *([=<>~][\d.*,=<>~ ]+)/i;

/** The versions of ansible-core that the environment which runs kubespray may have. */
export interface AnsiblePin {
  readonly setup: Setup;
  readonly written: Text;
  readonly core: VersionRange;
}

export function ansiblePins(model: Model): readonly AnsiblePin[] {
  return model.of(setups).flatMap((setup) =>
    requirementsFor(model, setup).flatMap((line) => {
      const { whole, groups: [, name, specifier] = [] } = line.match(REQUIREMENT) ?? {};
      return whole && name && specifier
        ? [{ setup, written: whole.trim(), core: coreRange(name.value, specifier.value) }]
        : [];
    }),
  );
}

function requirementsFor({ artifacts, repository }: Model, { stages, inventory, checksums }: Setup): Text[] {
  if (
    stages.some(({ run }) => run.command.container) ||
    artifacts.commands.some(({ container }) => container?.image.value.includes('kubespray'))
  )
    return [];
  const flows = new Set(stages.map(({ run }) => run.placement.flow));
  const isPip = (command: Command): boolean =>
    /^(pip[\d.]*|python[\d.]*|uv)$/.test(programOf(command)) && command.argv.some(({ value }) => value === 'install');
  const last = artifacts.commands.findLast(
    (command) =>
      flows.has(command.placement.flow) &&
      isPip(command) &&
      command.argv.some(({ value }) => REQUIREMENT.test(value) || value === '-r'),
  );
  if (last?.argv.some(({ value }) => REQUIREMENT.test(value))) return [...last.argv];
  const usesUpstreamFile =
    last &&
    [last.placement.cwd ?? '', ...last.argv.map(({ value }) => value)].some((word) => word.includes('kubespray'));
  if (usesUpstreamFile || checksums !== undefined || repository.submodules.size > 0) return [];
  const path = repository
    .named('requirements.txt')
    .filter((other) => isInside(inventory.folder, folderOf(other)))
    .sort((a, b) => b.length - a.length)[0];
  const file = path === undefined ? undefined : repository.read(path);
  // Without kubespray's own needs beside it, a file with a linter is for linting.
  return !file || (/^(ansible-lint|molecule)/m.test(file.content) && !/^netaddr/m.test(file.content))
    ? []
    : Text.ofFile(file).lines();
}

/** From version 3, the `ansible` package N holds ansible-core 2.(N+7), at any patch. */
function coreRange(name: string, specifier: string): VersionRange {
  let { min, max } = ANY_VERSION;
  for (const [, operator = '', digits = ''] of specifier.matchAll(/([=<>~]=?) *(\d+(?:\.\d+)*)/g)) {
    const [major = 0, minor, patch] = digits.split('.').map(Number);
    const isBundle = name.toLowerCase() === 'ansible' && major > 2;
    const line = isBundle ? major + 7 : minor;
    const exact = isBundle || operator === '~=' ? undefined : patch;
    const low: Version = [2, line ?? 0, isBundle ? 0 : (patch ?? 0)];
    const startsLine = isBundle ? !minor && !patch : !patch;
    const high: Version =
      operator === '<' && startsLine ? [2, (line ?? Infinity) - 1, Infinity] : [2, line ?? Infinity, exact ?? Infinity];
    const isOpenEnded = operator.startsWith('>') || (operator === '~=' && !isBundle && patch === undefined);
    if (!operator.startsWith('<') && compareVersions(low, min) > 0) min = low;
    if (!isOpenEnded && compareVersions(high, max) < 0) max = high;
  }
  return { min, max };
}
