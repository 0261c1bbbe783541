import { EMPTY_ENVIRONMENT, flagValues, programOf, type Command } from '../../../artifacts/command.js';
import type { FileArtifact } from '../../../artifacts/file.js';
import { parseImage } from '../../../artifacts/image.js';
import type { Manifest } from '../../../artifacts/manifest.js';
import type { Placed } from '../../../artifacts/placement.js';
import { locate } from '../../../link/locate.js';
import type { Model } from '../../../link/model.js';
import { spanKey, type Span } from '../../../text/span.js';
import { Text } from '../../../text/text.js';
import { get, getItems, getText, getTexts, type Data } from '../../../values/data.js';
import { known, unknown } from '../../../values/value.js';
import type { Role } from '../flags.js';
import { JOIN_FLAGS, type Launch } from './launch.js';
import { hiddenFlags } from './wrapper-flags.js';

/** One argument of k3s, with the filters that choose its nodes, such as `server:*` or `agent:0,2`. */
interface Filtered {
  readonly word: Text;
  readonly filters: readonly string[];
}

interface K3dCluster extends Placed {
  readonly name: Text | undefined;
  readonly counts: Readonly<Record<Role, Text | undefined>>;
  readonly image: Text | undefined;
  readonly arguments: readonly Filtered[];
  readonly openBecause: string | undefined;
}

const MAX_NODES_OF_A_ROLE = 32;
const CONFIG_FLAG = ['--config', '-c'];
const FILTER = /^(server|agent)s?(?:[:[]([\d,*:-]+)\]?)?$/;

function matches(filter: string, role: Role, index: number): boolean {
  const [, wanted, subset = '*'] = FILTER.exec(filter) ?? [];
  if (wanted !== role) return /^all\b/.test(filter);
  return subset.split(',').some((part) => {
    const [first = '', last = first] = part.split(/[-:]/);
    return part === '*' || (Number(first) <= index && (last === '' || index <= Number(last)));
  });
}

function nodesOf(cluster: K3dCluster): Launch[] {
  const { at, placement, counts, image, name } = cluster;
  const group = `k3d:${spanKey(at)}`;
  const parsed = image && parseImage(image);
  const tag = parsed?.repository.value.endsWith('rancher/k3s') ? parsed.tag : undefined;
  const isUndecided = cluster.arguments.some(
    ({ filters }) => !filters.every((filter) => /^[\w:,*[\]-]+$/.test(filter)),
  );
  return (['server', 'agent'] as const).flatMap((role) => {
    const written = counts[role]?.value ?? (role === 'server' ? '1' : '0');
    const count = /^\d+$/.test(written) ? Number(written) : 1;
    const limitMet = count > MAX_NODES_OF_A_ROLE ? `only ${MAX_NODES_OF_A_ROLE} ${role}s were checked` : undefined;
    return Array.from({ length: Math.min(count, MAX_NODES_OF_A_ROLE) }, (_, index): Launch => {
      const nodeName = known(`k3d-${name?.display ?? 'k3s-default'}-${role}-${index}`, { source: 'named by k3d' });
      const machine = { id: `${group}:${role}:${index}`, name: nodeName, at, addresses: [], groups: [] };
      const chosen = cluster.arguments.filter(({ filters }) =>
        filters.length === 0 ? role === 'server' : filters.some((filter) => matches(filter, role, index)),
      );
      return {
        at,
        role,
        group,
        limitMet,
        by: 'k3d',
        env: EMPTY_ENVIRONMENT,
        configs: [],
        supplies: [...JOIN_FLAGS, 'tls-san'],
        placement: { ...placement, machine },
        words: chosen.map(({ word }) => word),
        pin: tag && { text: tag, kind: 'image' },
        unpinned: unknown('it depends on the release of k3d'),
        openBecause: cluster.openBecause ?? (isUndecided ? 'a node filter cannot be read' : undefined),
      };
    });
  });
}

function asLabel({ word, filters }: Filtered): Filtered {
  return { word: Text.concat(['--node-label=', word]), filters };
}

function forAll(role: Role, words: readonly Text[]): Filtered[] {
  return words.map((word) => ({ word, filters: [role] }));
}

/** `ARGUMENT@FILTER;FILTER`, where `\@` is a letter. */
function splitFilters(text: Text): Filtered {
  const [word = text, filters] = text.split(/(?<!\\)@/);
  return { word, filters: filters?.value.split(';') ?? [] };
}

function isCreate(command: Command): boolean {
  return programOf(command) === 'k3d' && command.argv[1]?.value === 'cluster' && command.argv[2]?.value === 'create';
}

/** The flags of `k3d cluster create` add to the lists of its config, and replace its single values. */
function clusterOfCommand({ at, placement, argv }: Command, config: K3dCluster | undefined): K3dCluster {
  const last = (...spellings: string[]): Text | undefined => flagValues(argv, ...spellings).at(-1);
  const isConfigUnseen = !config && last(...CONFIG_FLAG) !== undefined;
  return {
    at,
    placement,
    arguments: [
      ...(config?.arguments ?? []),
      ...flagValues(argv, '--k3s-arg').map(splitFilters),
      ...flagValues(argv, '--k3s-node-label').map(splitFilters).map(asLabel),
      ...forAll('server', flagValues(argv, '--k3s-server-arg')),
      ...forAll('agent', flagValues(argv, '--k3s-agent-arg')),
    ],
    name: (argv[3]?.value.startsWith('-') ? undefined : argv[3]) ?? config?.name,
    counts: {
      server: last('--servers', '-s') ?? config?.counts.server,
      agent: last('--agents', '-a') ?? config?.counts.agent,
    },
    image: last('--image', '-i') ?? config?.image,
    openBecause: isConfigUnseen ? 'its k3d config may hold more flags' : (config?.openBecause ?? hiddenFlags(argv)),
  };
}

export function isK3dConfig({ apiVersion, kind }: Manifest): boolean {
  return apiVersion.startsWith('k3d.io/') && kind === 'Simple';
}

function filteredItems(items: readonly Data[], key: string): Filtered[] {
  return items.flatMap((item) => {
    const word = getText(item, key);
    return word ? [{ word, filters: getTexts(item, 'nodeFilters').map(({ value }) => value) }] : [];
  });
}

function clusterOfConfig({ data, placement, name }: Manifest): K3dCluster {
  const k3s = get(data, 'options', 'k3s');
  return {
    at: data.entries[0]?.key.at ?? data.at,
    placement,
    name: name ?? getText(data, 'name'),
    counts: { server: getText(data, 'servers'), agent: getText(data, 'agents') },
    image: getText(data, 'image'),
    arguments: [
      ...filteredItems(getItems(k3s, 'extraArgs'), 'arg'),
      ...filteredItems(getItems(k3s, 'nodeLabels'), 'label').map(asLabel),
      ...forAll('server', getTexts(k3s, 'extraServerArgs')),
      ...forAll('agent', getTexts(k3s, 'extraAgentArgs')),
    ],
    openBecause: data.open ? 'a template may add more flags' : undefined,
  };
}

function holds({ at: whole }: Text, { file, start }: Span): boolean {
  return whole.file === file && whole.start <= start && start <= whole.end;
}

function filesNamedBy(model: Model, command: Command, ...flag: string[]): readonly FileArtifact[] {
  const path = flagValues(command.argv, ...flag).at(-1)?.value;
  if (path === '-') return command.stdin ? [command.stdin] : [];
  return path === undefined ? [] : (locate(model, path, command)?.files ?? []);
}

export function k3dRegistryFiles(model: Model): FileArtifact[] {
  return model.artifacts.commands
    .filter(isCreate)
    .flatMap((command) => filesNamedBy(model, command, '--registry-config'));
}

/** A config that a command changes is run as changed, and no other way that the files show. */
export function k3dLaunches(model: Model): Launch[] {
  const { artifacts } = model;
  const configs = artifacts.manifests.filter(isK3dConfig).map(clusterOfConfig);
  const changed = new Set<K3dCluster>();
  const commanded = artifacts.commands.filter(isCreate).flatMap((command) => {
    const own = clusterOfCommand(command, undefined);
    if (flagValues(command.argv, ...CONFIG_FLAG).length === 0) return own;
    const files = filesNamedBy(model, command, ...CONFIG_FLAG);
    const named = configs.filter(({ at }) => files.some(({ text }) => holds(text, at)));
    if (named.length === 0) return own.arguments.length > 0 ? own : [];
    if (own.arguments.length === 0 && !(own.image ?? own.counts.server ?? own.counts.agent)) return [];
    for (const config of named) changed.add(config);
    return clusterOfCommand(command, named[0]);
  });
  const unchanged = configs.filter((config) => !changed.has(config));
  return [...commanded, ...unchanged].flatMap(nodesOf);
}
