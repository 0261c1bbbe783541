import { isInventoryVarsPath } from '../artifacts/folders.js';
import { flagRemoval, flagsOf } from '../installers/components/releases.js';
import { clusters } from '../installers/index.js';
import { findK3sFlag } from '../installers/k3s/flags.js';
import { k3sRuns } from '../installers/k3s/run.js';
import { knownVariables } from '../installers/kubespray/variables.js';
import type { Model } from '../link/model.js';
import { PLACED, Resolver } from '../link/resolver.js';
import { markdownText } from '../report/escape.js';
import { shownValue } from '../report/inspect/settings.js';
import { Redactor } from '../report/redactor.js';
import { folderOf } from '../text/paths.js';
import { lineNumberOf, type Span } from '../text/span.js';
import { counted, listed } from '../text/wording.js';
import { settingsOfCluster, type NodeSettings } from '../topics/settings/index.js';
import { canonicalName, componentIn } from '../topics/settings/names.js';
import { settingOfData, type Effective } from '../topics/settings/setting.js';
import { groupBy } from '../values/collections.js';
import { describeOrigin, isKnown, placeOf, spell, type Value } from '../values/value.js';
import { describeK3sFlag, describeKubesprayVariable, describeLifetime } from './catalogue.js';
import type { Cursor } from './cursor.js';

/** A value of the name under the cursor, with the node or host that has it. */
export interface Reference {
  readonly name: string;
  readonly holder: string;
  readonly value: Value<string>;
}

/** A large inventory would make each hover slow. */
const MAX_HOLDERS = 200;

function nodesOf(model: Model): { node: NodeSettings; settings: [string, Effective][] }[] {
  const nodes = model.of(clusters).flatMap((cluster) => settingsOfCluster(model, cluster).slice(0, MAX_HOLDERS));
  return nodes.map((node) => ({ node, settings: node.all() }));
}

/** What the name under the cursor comes to: as a setting, as a variable that goes into one, or as Ansible's variable. */
export function referencesAt(cursor: Cursor): Reference[] {
  const { model, file, line, offset, word } = cursor;
  if (word === '') return [];
  const usesOf = (value: Value<string>): readonly Span[] => (value.state === 'absent' ? [] : (value.text?.uses ?? []));
  const placesOf = ({ values }: Effective): Span[] =>
    values.flatMap((value) => [placeOf(value) ?? [], usesOf(value)].flat());
  const isCalled = (name: string): boolean =>
    name === word ||
    name.endsWith(`.${word}`) ||
    name === canonicalName(`${componentIn(name) ?? ''}.${word}`) ||
    findK3sFlag(name)?.env === word;
  const isOnLine = (setting: Effective): boolean =>
    placesOf(setting).some((at) => at.file === file && lineNumberOf(at) === line);
  const isUnderCursor = (setting: Effective): boolean =>
    placesOf(setting).some((at) => at.file === file && at.start <= offset && offset <= at.end);
  const isOfFile = ({ node, settings }: ReturnType<typeof nodesOf>[number]): boolean =>
    [node.node, node.cluster].some(({ at }) => at.file === file) ||
    settings.some(([, setting]) => placesOf(setting).some((at) => at.file === file));

  const touched = model.of(nodesOf).filter(isOfFile);
  // Another file may outrank a variable for some hosts, and they are part of the answer.
  const owners = new Set(isInventoryVarsPath(file.path) ? touched.map(({ node }) => node.cluster) : []);
  const nodes = model.of(nodesOf).filter((one) => touched.includes(one) || owners.has(one.node.cluster));
  const settingsWhere = (fits: (name: string, setting: Effective) => boolean): Reference[] =>
    nodes.flatMap(({ node, settings }) =>
      settings
        .filter((pair) => fits(...pair))
        .map(([name, setting]) => ({ name, holder: node.label, value: shownValue(name, setting) })),
    );
  // k3s passes some of its keys on to a component under the same name.
  const isOwnKey = settingsWhere((name, setting) => name === word && isOnLine(setting)).length > 0;
  const searches = [
    () => (isOwnKey ? settingsWhere((name) => name === word) : []),
    () => settingsWhere((name, setting) => isCalled(name) && (isOnLine(setting) || !componentIn(name))),
    () => variablesNamed(cursor),
    () => settingsWhere((_, setting) => isUnderCursor(setting)),
    () => settingsWhere(isCalled),
  ];
  for (const search of searches) {
    const found = search();
    if (found.length > 0) return found;
  }
  return [];
}

function variablesNamed({ model, word: name, file }: Cursor): Reference[] {
  const near = new Resolver(model.artifacts.inventories, model.hints, PLACED).resolve({
    folder: folderOf(file.path),
  }).items;
  const hosts = /\.(ya?ml|j2|ini)$|_vars\/|hosts$/.test(file.path)
    ? near.flatMap(({ hosts: all }) => all.slice(0, MAX_HOLDERS))
    : [];
  return hosts.flatMap((host) => {
    const definition = host.definition(name);
    if (!isKnown(definition)) return [];
    const value = shownValue(name, settingOfData(host.resolve(name), 'ansible'));
    return value.state === 'absent' ? [] : { name, holder: host.name, value: { ...value, at: definition.at } };
  });
}

/** The description of a name, with the releases that have it. */
function aboutName(name: string, isK3s: boolean): string | undefined {
  const component = componentIn(name);
  const flag = name.slice((component?.length ?? -1) + 1);
  if (component)
    return flagsOf(component).has(flag)
      ? describeLifetime(component, { removed: flagRemoval(component, flag) })
      : undefined;
  const ofK3s = isK3s ? findK3sFlag(name) : undefined;
  return ofK3s ? describeK3sFlag(ofK3s) : knownVariables().has(name) ? describeKubesprayVariable(name) : undefined;
}

const MAX_ROWS = 8;
const MAX_NAMED = 3;

/** Markdown, without secrets. */
export function hoverAt(cursor: Cursor): string | undefined {
  const { model, word, file } = cursor;
  const references = referencesAt(cursor);
  const isK3s = model
    .of(k3sRuns)
    .some(({ at, options }) => at.file === file || options.some(({ name }) => name.at.file === file));
  const byName = groupBy(references, ({ name }) => name);
  // A flag that k3s no longer has is no setting of the node.
  if (byName.size === 0 && isK3s && /^\s*["']?[\w-]*$|--[\w-]*$/.test(cursor.before) && findK3sFlag(word))
    byName.set(word, []);
  const redactor = new Redactor([model]);
  const shown = (text: string): string => markdownText(redactor.text(text));
  const sections = [...byName].map(([name, all]) => {
    const rows = [...groupBy(all, ({ value }) => `${spell(value)} ${describeOrigin(value)}`).values()].flatMap(
      (alike) => {
        const holders = [...new Set(alike.map(({ holder }) => holder))];
        // A node without a name goes by its place, which would read like a second origin.
        const isNamed = holders.length <= MAX_NAMED && !holders.some((holder) => /:\d+$/.test(holder));
        const where = isNamed ? listed(holders) : counted(holders.length, 'node');
        return alike
          .slice(0, 1)
          .map(({ value }) => `- **${shown(spell(value))}** on ${shown(where)} (${shown(describeOrigin(value))})`);
      },
    );
    const more = rows.length > MAX_ROWS ? [`- and ${rows.length - MAX_ROWS} more`] : [];
    return [
      `**${shown(name)}**`,
      markdownText(aboutName(name, isK3s) ?? ''),
      [...rows.slice(0, MAX_ROWS), ...more].join('\n'),
    ]
      .filter(Boolean)
      .join('\n\n');
  });
  return sections.length > 0 ? sections.join('\n\n---\n\n') : undefined;
}
