import { guardedBy, type Placed } from '../../artifacts/placement.js';
import { settleArms, type Duty } from '../../link/arms.js';
import { locate } from '../../link/locate.js';
import type { Model } from '../../link/model.js';
import { PLACED, Resolver } from '../../link/resolver.js';
import { isSetAside } from '../../link/standing.js';
import { spanKey } from '../../text/span.js';
import { only } from '../../values/collections.js';
import { asString, asStrings, type Data } from '../../values/data.js';
import { asBoolean } from '../../values/scalar-type.js';
import {
  ABSENT,
  convert,
  firstSet,
  guessed,
  isKnown,
  known,
  unknown,
  valueOf,
  type Value,
} from '../../values/value.js';
import { argumentValue, findArgument, listValues, switchValue } from '../components/arguments.js';
import {
  configFiles,
  configIn,
  documentOf,
  fieldIn,
  formsByConfig,
  mayHideDocuments,
  type ConfigDocument,
  type ConfigFile,
} from '../components/documents.js';
import { invocations, type Action, type Invocation } from './invocations.js';
import { SETTINGS, type SettingName } from './settings.js';

/** A kubeadm command with one version of its config, or a config that no command of the repository names. */
export interface KubeadmRun extends Placed {
  readonly action: Action;
  readonly invocation: Invocation | undefined;
  /** Absent without `--config`. Its `guess` is about the link, not about what the file says. */
  readonly config: Value<ConfigFile>;
}

export function runs(model: Model): readonly KubeadmRun[] {
  const located = model.of(invocations).flatMap((invocation) => runsOf(model, invocation));

  const unnamed = new Resolver(unclaimed(model, located), model.hints, PLACED);
  const commanded = located.map((run) => withLikelyConfig(run, unnamed));
  return settleArms([...commanded, ...unclaimed(model, commanded)], dutyOf);
}

function dutyOf(run: KubeadmRun): Duty | undefined {
  if (run.action !== 'join') return run.action === 'init' ? 'founds' : undefined;
  const isControlPlane = joinsControlPlane(run);
  return isKnown(isControlPlane) && isControlPlane.value ? 'joins control plane' : 'joins as worker';
}

function runsOf(model: Model, invocation: Invocation): KubeadmRun[] {
  const { at, placement, action } = invocation;
  const run = { at, placement, action, invocation };
  const path = findArgument(invocation, 'config', 'old-config')?.value ?? ABSENT;
  if (path.state === 'absent') return [{ ...run, config: ABSENT }];
  const located = path.text && locate(model, path.text.value, invocation);
  const files =
    path.text?.value === '/dev/stdin' && invocation.command.stdin ? [invocation.command.stdin] : located?.files;
  const found = (files ?? []).flatMap((file) => configIn(model, file) ?? []);
  const newest = found.filter((config) => !hasNewerForm(model, config));
  const current = newest.length > 0 ? newest : found;
  const configs = action === 'join' ? withoutFirstNodeForms(current) : current;
  if (configs.length === 0) return [{ ...run, config: unknown('the config is not in the repository', path) }];
  return configs.map((config) => ({
    ...run,
    placement: guardedBy(placement, ...config.placement.guards),
    config: known(config, { at: config.at, guess: located?.guess }),
  }));
}

/** One template may serve all nodes. Its branch with nothing to join is that of the first. */
function withoutFirstNodeForms(configs: ConfigFile[]): ConfigFile[] {
  const joining = configs.filter((config) => {
    const document = documentOf(config, 'Join');
    return document !== undefined && fieldIn(document, 'discovery').state !== 'absent';
  });
  return configs.filter((config) => joining.includes(config) || !joining.some(({ at }) => at.file === config.at.file));
}

function hasNewerForm(model: Model, config: ConfigFile): boolean {
  const newest = model.of(formsByConfig).get(config)?.at(-1);
  return newest !== undefined && newest !== config.at.file.path;
}

/** A run for each config that no command outside prose sets up a node with. */
function unclaimed(model: Model, commanded: readonly KubeadmRun[]): KubeadmRun[] {
  const claimed = new Set(
    commanded.flatMap(({ action, config, placement }) => {
      const counts = isKnown(config) && (!placement.flow.isolated || placement.flow === config.value.placement.flow);
      return counts && action !== 'other' ? [spanKey(config.value.at)] : [];
    }),
  );
  return model.of(configFiles).flatMap((config): KubeadmRun[] => {
    const founding = documentOf(config, 'Cluster') ?? documentOf(config, 'Init');
    const { at } = founding ?? documentOf(config, 'Join') ?? {};
    if (!at || hasNewerForm(model, config) || claimed.has(spanKey(config.at))) return [];
    const action = founding ? 'init' : 'join';
    return [{ at, placement: config.placement, action, invocation: undefined, config: known(config, { at }) }];
  });
}

/** A `--config` that cannot be followed most likely means the only config of its kind nearby. */
function withLikelyConfig(run: KubeadmRun, unnamed: Resolver<KubeadmRun>): KubeadmRun {
  if (run.config.state !== 'unknown' || run.placement.flow.isolated) return run;
  const { config } =
    only(
      unnamed
        .resolve(run)
        .items.filter(
          ({ action, at }) => action === run.action && (!isSetAside(at.file.path) || isSetAside(run.at.file.path)),
        ),
    ) ?? run;
  return { ...run, config: guessed(config, 'it is the only such config near the command') };
}

/** A field of the run's config, by the kind of its document without `Configuration`. */
export function fieldOf({ config, invocation }: KubeadmRun, kind: string, ...path: string[]): Value<Data> {
  if (config.state === 'absent')
    return invocation?.openBecause === undefined ? ABSENT : unknown(invocation.openBecause);
  if (!isKnown(config)) return unknown(config.reason);
  const document = documentOf(config.value, kind);
  if (document) return fieldIn(document, ...path);
  const isWhole = !mayHideDocuments(config.value) && !config.value.placement.flow.isolated;
  // Without a command, a lone InitConfiguration may be one piece of a file that is put together later.
  return isWhole && (invocation || kind !== 'Cluster') ? ABSENT : unknown(`the ${kind}Configuration may be elsewhere`);
}

function sourcesOf(
  run: KubeadmRun,
  name: SettingName,
): { flag: string; given: Invocation | undefined; field: Value<Data> } {
  const { flag = '', ...fields }: Partial<Record<string, string>> = SETTINGS[name];
  const [kind, ...path] = fields[run.action]?.split('.') ?? [];
  // Beside --config there can be no further flag for a setting.
  const given =
    run.invocation && run.config.state !== 'absent' ? { ...run.invocation, openBecause: undefined } : run.invocation;
  return { flag, given, field: kind === undefined ? ABSENT : fieldOf(run, kind, ...path) };
}

/** A setting as it is written, by flag or in the config. */
export function setting(run: KubeadmRun, name: SettingName): Value<string> {
  const { flag, given, field } = sourcesOf(run, name);
  const value = given ? argumentValue(given, flag) : ABSENT;
  return firstSet(isKnown(value) && value.value === '' ? ABSENT : value, asString(field));
}

/** Its flag is given an empty value, which the user is to fill in from what `init` prints. */
export function isLeftBlank(run: KubeadmRun, name: SettingName): boolean {
  const { flag, given } = sourcesOf(run, name);
  const value = given ? argumentValue(given, flag) : ABSENT;
  return isKnown(value) && value.value === '';
}

export function listSetting(run: KubeadmRun, name: SettingName): Value<string>[] {
  const { flag, given, field } = sourcesOf(run, name);
  return [...(given ? listValues(given, flag) : []), ...asStrings(field)];
}

export function switchSetting(run: KubeadmRun, name: SettingName): Value<boolean> {
  const { flag, given, field } = sourcesOf(run, name);
  return firstSet(given ? switchValue(given, flag) : ABSENT, asBoolean(field, 'go'));
}

/** The `host:port` through which a join finds the cluster. */
export function joinEndpoint(run: KubeadmRun): Value<string> {
  const [operand] = run.invocation?.operands ?? [];
  return operand && run.config.state === 'absent' ? valueOf(operand) : setting(run, 'apiServerEndpoint');
}

/** Whether a join adds a control-plane node. */
export function joinsControlPlane(run: KubeadmRun): Value<boolean> {
  const { invocation, config } = run;
  if (invocation && config.state === 'absent')
    return switchValue(invocation, 'control-plane', 'experimental-control-plane');
  return convert(fieldOf(run, 'Join', 'controlPlane'), () => true);
}

/** The ClusterConfiguration of a run, if its config is known and has one. */
export function clusterDocument({ config }: KubeadmRun): ConfigDocument | undefined {
  return isKnown(config) ? documentOf(config.value, 'Cluster') : undefined;
}
