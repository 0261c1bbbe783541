import { isKustomization } from '../../artifacts/kustomization.js';
import type { Manifest } from '../../artifacts/manifest.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import { Text } from '../../text/text.js';
import { get, getEntries, getItems, getText, type Data } from '../../values/data.js';
import type { Carrier } from '../carrier.js';
import type { Unwrapper } from '../unwrapper.js';
import { generatedValues } from './generated.js';
import { installChart, valuesIn, valuesSetBy, type Release } from './release.js';

type Declared = Omit<Release, 'chart'> & { readonly chart: Text | undefined };

/** Releases that are written down: as objects for a controller, in a helmfile or a kustomization, or as a chart itself. */
export const declaredChartCarrier: Carrier = {
  name: 'Helm release',
  manifest(manifest, unwrapper) {
    for (const { chart, ...release } of releasesOf(manifest, unwrapper)) {
      if (chart) installChart({ ...release, chart }, manifest.placement, unwrapper);
    }
  },
  file({ path, text, placement }, unwrapper) {
    if (path === undefined || !(isKustomization(path) || /(^|\/)Chart\.ya?ml$|helmfile/.test(path))) return false;
    const beside = (name: Text | string | undefined): Data | undefined => {
      const relative = name instanceof Text ? name.value : name;
      return valuesIn(
        relative === undefined ? undefined : unwrapper.include(joinPath(folderOf(path), relative), placement)?.text,
      );
    };
    const releases = parseYamlTemplate(text).tree.flatMap((document) =>
      baseName(path).startsWith('Chart.')
        ? chartWithDependencies(document, beside('values.yaml'))
        : listedReleases(document, beside),
    );
    for (const { chart, ...release } of releases) if (chart) installChart({ ...release, chart }, placement, unwrapper);
    return false;
  },
};

function setting(name: Text | undefined, value: Text | undefined): (Data | undefined)[] {
  return name && value ? valuesSetBy(Text.concat([name, '=', value])) : [undefined];
}

const namedSettings = (items: readonly Data[]): (Data | undefined)[] =>
  items.flatMap((item) => setting(getText(item, 'name'), getText(item, 'value')));

/** The layer at a key, if there is that key. */
function layerAt(holder: Data | undefined, key: string): (Data | undefined)[] {
  const found = get(holder, key);
  return found ? [found.type === 'scalar' ? valuesIn(found.text) : found] : [];
}

const unseenAt = (holder: Data | undefined, ...keys: string[]): undefined[] =>
  keys.some((key) => get(holder, key)) ? [undefined] : [];

function releasesOf(manifest: Manifest, unwrapper: Unwrapper): Declared[] {
  const { apiVersion, kind, name, data } = manifest;
  const spec = get(data, 'spec');
  const at = name?.at ?? data.at;
  if (apiVersion.startsWith('helm.cattle.io/')) {
    const set = getEntries(spec, 'set').flatMap(({ key, value }) => setting(key, getText(value)));
    // A HelmChartConfig adds to a HelmChart of its name.
    const unseen = kind === 'HelmChartConfig' ? [undefined] : unseenAt(spec, 'valuesSecrets');
    const layers = [...layerAt(spec, 'valuesContent'), ...layerAt(spec, 'values'), ...set, ...unseen];
    return [{ at, chart: getText(spec, 'chart') ?? name, version: getText(spec, 'version'), layers }];
  }
  if (kind === 'HelmRelease') {
    const chart = get(spec, 'chart', 'spec');
    const generated = getItems(spec, 'valuesFrom').map((source) => generatedValues(source, manifest, unwrapper));
    // An overlay may add to a generated ConfigMap, so the values stay open.
    const layers = [...generated, ...unseenAt(spec, 'valuesFrom'), ...layerAt(spec, 'values')];
    return [
      {
        at,
        chart: getText(chart, 'chart') ?? getText(spec, 'chartRef', 'name'),
        version: getText(chart, 'version'),
        layers,
      },
    ];
  }
  if (kind !== 'Application') return [];
  return [get(spec, 'source'), ...getItems(spec, 'sources')].map((source) => {
    const helm = get(source, 'helm');
    const inline = layerAt(helm, get(helm, 'valuesObject') ? 'valuesObject' : 'values');
    const layers = [...unseenAt(helm, 'valueFiles'), ...inline, ...namedSettings(getItems(helm, 'parameters'))];
    return { at, chart: getText(source, 'chart'), version: getText(source, 'targetRevision'), layers };
  });
}

function listedReleases(document: Data, read: (path: Text | undefined) => Data | undefined): Declared[] {
  const ofHelmfile = getItems(document, 'releases').map((release) => {
    const values = getItems(release, 'values').map((item) => (item.type === 'scalar' ? read(item.text) : item));
    const layers = [...values, ...namedSettings(getItems(release, 'set')), ...unseenAt(release, 'secrets', 'inherit')];
    return { at: release.at, chart: getText(release, 'chart'), version: getText(release, 'version'), layers };
  });
  const ofKustomize = getItems(document, 'helmCharts').map((release) => {
    const file = getText(release, 'valuesFile');
    const layers = [
      ...(file ? [read(file)] : []),
      ...layerAt(release, 'valuesInline'),
      ...unseenAt(release, 'additionalValuesFiles'),
    ];
    return { at: release.at, chart: getText(release, 'name'), version: getText(release, 'version'), layers };
  });
  return [...ofHelmfile, ...ofKustomize];
}

/** Whoever installs the chart may set more, so its own values are never complete. */
function chartWithDependencies(chart: Data, values: Data | undefined): Declared[] {
  if (!values) return [];
  const dependencies = getItems(chart, 'dependencies').map((dependency) => {
    const name = getText(dependency, 'name');
    const layers = layerAt(values, (getText(dependency, 'alias') ?? name)?.value ?? '');
    return { at: dependency.at, chart: name, version: getText(dependency, 'version'), layers };
  });
  const name = getText(chart, 'name');
  if (dependencies.some((dependency) => dependency.chart?.value === name?.value)) return dependencies;
  return [
    { at: values.at, chart: name, version: getText(chart, 'version'), layers: [values, undefined] },
    ...dependencies,
  ];
}
