import type { Model } from '../../link/model.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import { Text } from '../../text/text.js';
import { getItems, getText } from '../../values/data.js';
import { guessed, isKnown, known, unknown, type Value } from '../../values/value.js';
import { compareVersions, versions, type VersionRange } from '../../values/version.js';
import { releaseOfCommit, releaseOfRef } from './pin-commands.js';
import { allReleases, spanOf } from './releases.js';

/** A release that holds for the inventories under a folder. */
export interface Pin {
  readonly folder: string;
  readonly version: Value<VersionRange>;
  /** Of two pins in one folder, the stronger counts. */
  readonly strength: number;
  /** The text of a copy's own checksum table, which may have been extended. */
  readonly checksums?: string | undefined;
  /** A submodule's `branch` is often left behind when its commit moves on. */
  readonly mayBeStale?: boolean | undefined;
}

export const STRENGTH = { mention: 0, variable: 1, command: 2, declared: 3 } as const;

const VARIABLE =
  /^[ \t]*(?:export +)?\w*kubespray_(?:git_)?(?:version|branch|tag|ref|release)[ \t]*[:?]?[:=][ \t]*["']?(?:\$\{\w+:-)?((?:v|release-)?2\.[\d.]+)/im;
/** The folder that a release's archive unpacks to. */
const UNPACKED = /^[^#\n]{0,200}?\bkubespray-(v?2\.\d+\.\d+)/m;
const VERSION_FILE = /(^|\/)\.?kubespray[-_.](version|ref)(\.txt)?$/i;
const DEFAULTS = [
  'kubespray_defaults/vars/main/checksums.yml',
  'kubespray-defaults/defaults/main/main.yml',
  'kubespray-defaults/defaults/main.yaml',
  'kubespray-defaults/defaults/main.yml',
];
const CHECKSUMS = [
  'kubespray_defaults/vars/main/checksums.yml',
  'kubespray-defaults/defaults/main/checksums.yml',
  'download/defaults/main/checksums.yml',
  'download/defaults/main.yml',
];

export function filePins(model: Model): Pin[] {
  return [...collectionPins(model), ...submodulePins(model), ...copyPins(model), ...variablePins(model)];
}

const CHECKSUM_TABLE = /(^|\/)roles\/(download|kubespray[-_]defaults)\/(defaults|vars)\//;

/** What scripts and playbooks write into the tables of a checkout. */
export function addedChecksums({ artifacts }: Model): string {
  const tables = artifacts.files.filter(({ destination }) => CHECKSUM_TABLE.test(destination ?? ''));
  const texts = tables.flatMap(({ text, history = [] }) => [text, ...history.flatMap(({ argv }) => argv)]);
  return texts.map(({ value }) => value).join('\n');
}

function textAt({ repository }: Model, path: string): Text | undefined {
  const file = repository.read(path);
  return file && Text.ofFile(file);
}

export function collectionPins(model: Model): Pin[] {
  const paths = model.repository.paths.filter((path) =>
    /(requirements|collections|galaxy)[\w.-]*\.ya?ml$/.test(baseName(path)),
  );
  return paths.flatMap((path) => {
    const text = textAt(model, path);
    const [document] = text?.value.includes('kubespray') ? parseYaml(text).tree : [];
    const items = [...getItems(document, 'collections'), ...getItems(document)];
    const refs = items.flatMap((item) => {
      const names = [getText(item), getText(item, 'name'), getText(item, 'source'), getText(item, 'src')];
      const name = names.find((other) => other && /[/.]kubespray(\.git)?\/?($|,)/.test(other.value));
      return name ? [getText(item, 'version') ?? name.splitOnce(',')[1] ?? name] : [];
    });
    const dependency = text?.match(/^ +["']?(?:kubernetes_sigs\.|\S+\/)kubespray(?:\.git)?["']?: +["']?([^\s"']+)/m)
      ?.groups[1];
    const folder = folderOf(path).replace(/(^|\/)collections$/, '');
    return [...refs, ...(dependency ? [dependency] : [])].map((ref) => ({
      folder,
      version: releaseOfRef(ref),
      strength: STRENGTH.declared,
    }));
  });
}

function submodulePins(model: Model): Pin[] {
  const sections = textAt(model, '.gitmodules')?.split(/^(?=\[submodule)/m) ?? [];
  return sections.flatMap((section) => {
    const setting = (key: string): Text | undefined =>
      section.match(new RegExp(`^[ \\t]*${key}\\s*=\\s*(\\S+)`, 'm'))?.groups[1];
    const [path, branch] = [setting('path'), setting('branch')];
    if (!path || !/\/kubespray(\.git)?\/?$/.test(setting('url')?.value ?? '')) return [];
    const commit = model.repository.submodules.get(path.value);
    const release = commit === undefined ? undefined : releaseOfCommit(commit);
    const fromBranch =
      branch && guessed(releaseOfRef(branch), commit && "the submodule's commit may not be on its branch");
    const version = release
      ? known(release, { at: path.at, source: 'submodule' })
      : (fromBranch ?? unknown('the submodule is at no release'));
    // A submodule often lies in a folder of its own, such as `vendor/`.
    return [
      {
        folder: folderOf(path.value).replace(/(^|\/)(vendor|third[-_]party|external|submodules|deps)$/, ''),
        version,
        strength: STRENGTH.declared,
        mayBeStale: commit !== undefined && !release,
      },
    ];
  });
}

/** A copy's `galaxy.yml` may name the next release, or a wrong one, so its default Kubernetes version decides first. */
function copyPins(model: Model): Pin[] {
  const roots = new Set(['cluster.yml', 'galaxy.yml'].flatMap((name) => model.repository.named(name).map(folderOf)));
  return [...roots].flatMap((root) => {
    const first = (paths: readonly string[]): Text | undefined =>
      paths.flatMap((path) => textAt(model, joinPath(root, 'roles', path)) ?? [])[0];
    const galaxy = textAt(model, joinPath(root, 'galaxy.yml'));
    const named = /^name: +["']?kubespray\b/m.test(galaxy?.value ?? '')
      ? galaxy?.match(/^version: +["']?([\d.]+)/m)?.groups[1]
      : undefined;
    const defaults = first(DEFAULTS);
    if (!defaults && !named) return [];
    const kubernetes = defaults?.match(/^(?:kube_version: +v?|kubelet_checksums:\n +\w+:\n +v?)(1\.\d+\.\d+)/m)
      ?.groups[1];
    // Without the roles, nothing shows how far along its branch the copy was made.
    const version = versionOfCopy(kubernetes, defaults ? named : named?.match(/^\d+\.\d+/)?.whole);
    const pin = { version, strength: STRENGTH.declared, checksums: first(CHECKSUMS)?.value };
    return [{ ...pin, folder: root }, ...(baseName(root) === '' ? [] : [{ ...pin, folder: folderOf(root) }])];
  });
}

function versionOfCopy(kubernetes: Text | undefined, named: Text | undefined): Value<VersionRange> {
  if (!kubernetes) return named ? releaseOfRef(named) : unknown('the copy names no release');
  const order = (other: string): number => compareVersions(versions(other).min, versions(kubernetes.value).min);
  const same = allReleases().filter(({ kubeDefault }) => order(kubeDefault) === 0);
  const exact = same.filter(({ galaxyVersion }) => galaxyVersion === named?.value);
  const [before, after] = [
    allReleases().findLast(({ kubeDefault }) => order(kubeDefault) < 0),
    allReleases().find(({ kubeDefault }) => order(kubeDefault) > 0),
  ];
  if (same.length === 0 && (!before || !after))
    return named ? releaseOfRef(named) : unknown('the copy is of no known release');
  const fitting = exact.length > 0 ? exact : same.length > 0 ? same : [before, after];
  const range = spanOf(fitting.flatMap((release) => release?.version ?? []));
  return range
    ? known(range, { at: (named ?? kubernetes).at, source: 'copy' })
    : unknown('the copy is of no known release');
}

/** `kubespray_version: v2.26.0`, for a wrapper that we could not follow. */
function variablePins(model: Model): Pin[] {
  const paths = model.repository.paths.filter(
    (path) =>
      (/(\.(ya?ml|tfvars|env|sh|mk|cfg)|Makefile|Jenkinsfile)$/.test(path) || VERSION_FILE.test(path)) &&
      !/(^|\/)(roles|tests?|contrib|\.gitlab-ci)[/.]/.test(path),
  );
  return paths.flatMap((path) => {
    const content = model.repository.read(path)?.content ?? '';
    const forms = VERSION_FILE.test(path) ? [/^(\S+)/] : /kubespray/i.test(content) ? [VARIABLE, UNPACKED] : [];
    const form = forms.find((one) => one.test(content));
    const ref = form && textAt(model, path)?.match(form)?.groups[1];
    const version = ref && guessed(releaseOfRef(ref), 'only a variable names the release of kubespray');
    const folder = folderOf(path).replace(/(^|\/)group_vars(\/.*)?$/, '');
    return version && isKnown(version) ? [{ folder, version, strength: STRENGTH.variable }] : [];
  });
}
