import type { FileArtifact } from '../../artifacts/file.js';
import { nearMiss, type Mistake } from '../../artifacts/slip.js';
import { HOLE } from '../../text/text.js';
import { getEntries, getText, getTexts, isNull, lookup, type Data } from '../../values/data.js';
import type { Unwrapper } from '../unwrapper.js';

const KEYS = ['runcmd', 'bootcmd', 'write_files', 'packages', 'package_update', 'ssh_authorized_keys'];
const FILE_KEYS = ['path', 'content', 'permissions', 'owner', 'encoding', 'append', 'defer', 'source'];
/** These systems have their own reader for a file with the same first line. */
const OTHER_DIALECT = /^(coreos|k3os|rancher|stages|install)$/;
const KNOWN_START = /^\s*([{\uE000<]|#(include|cloud-|upstart|part-handler|ps1)|## *template|[\w-]+-[\w-]+: |variant:)/;

function nearMisses(mapping: Data, known: readonly string[]): Mistake[] {
  return getEntries(mapping).flatMap(({ key }) =>
    /^ssh-|^package_upgrade$/.test(key.value) ? [] : nearMiss(key, known, 'cloud-init does not read'),
  );
}

function inList(config: Data, name: string): Mistake[] {
  const entries = getEntries(config).filter(({ key }) => key.value === name);
  const [last, earlier] = [entries.at(-1), entries.at(-2)];
  if (!last) return [];
  const { key, value } = last;
  // The arms of a template that nothing renders are all here.
  if (earlier && !/\{%|%\{|\{\{-? *if/.test(key.at.file.content))
    return [
      {
        at: key.at,
        message: `this second \`${name}\` replaces the first`,
        related: { at: earlier.key.at, message: 'the first one' },
      },
    ];
  if (value.type !== 'list')
    return isNull(value) ||
      name === 'packages' ||
      (value.type === 'scalar' ? value.text.value.includes(HOLE) : value.open)
      ? []
      : [{ at: key.at, message: `\`${name}\` must be a list` }];
  return value.items.flatMap((item): Mistake[] => {
    const operator =
      item.type === 'list' && name.endsWith('cmd')
        ? getTexts(item).find(({ value: word }) => /^(\||&&|>>?)$/.test(word))
        : undefined;
    if (operator && !/^(ssh|eval)$/.test(getTexts(item)[0]?.value ?? ''))
      return [
        {
          at: operator.at,
          message: `cloud-init quotes the words of a list, so \`${operator.value}\` is only an argument`,
        },
      ];
    if (item.type !== 'mapping' || name === 'packages') return [];
    if (name !== 'write_files')
      return [
        {
          at: item.at,
          message: `the \`: \` in this command makes it a mapping, and cloud-init then runs nothing of \`${name}\``,
        },
      ];
    // That is the mode which a file gets anyway.
    const misses = /^0?644$/.test(getText(item, 'permission')?.value ?? '') ? [] : nearMisses(item, FILE_KEYS);
    return misses.length > 0 || lookup(item, 'path').state !== 'absent'
      ? misses
      : [{ at: item.at, message: 'this file has no `path`, and is not written' }];
  });
}

function note(mistakes: readonly Mistake[], { text, placement }: FileArtifact, { record, workspace }: Unwrapper): void {
  for (const mistake of mistakes)
    record.slip({
      ...mistake,
      kind: 'user data',
      placement,
      isOfInstall: !placement.flow.isolated && workspace.vocabulary.callsInstaller(text.value),
    });
}

/** Notes the parts of a cloud-config that cloud-init passes over or refuses. */
export function noteConfigSlips(config: Data, file: FileArtifact, unwrapper: Unwrapper): void {
  if (getEntries(config).some(({ key }) => OTHER_DIALECT.test(key.value))) return;
  note([...nearMisses(config, KEYS), ...KEYS.slice(0, 4).flatMap((name) => inList(config, name))], file, unwrapper);
}

/** Notes user data whose first line does not say what it is. */
export function noteFirstLine(file: FileArtifact, unwrapper: Unwrapper): void {
  const { text } = file;
  if (KNOWN_START.test(text.value) || text.value.startsWith('#!') || text.value.trim() === '') return;
  const { at } = text.trim().lines()[0] ?? text;
  const message = /^\s*#!/.test(text.value)
    ? 'white space stands before this `#!`, so the script cannot be started'
    : 'user data must start with `#!` or `#cloud-config`, and cloud-init ignores this';
  if (unwrapper.workspace.vocabulary.callsInstaller(text.value)) note([{ at, message }], file, unwrapper);
}
