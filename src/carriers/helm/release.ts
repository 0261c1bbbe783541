import type { Placement } from '../../artifacts/placement.js';
import { parseYamlTemplate } from '../../syntax/yaml/index.js';
import { baseName } from '../../text/paths.js';
import type { Span } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { isNull, scalar, type Data, type Mapping } from '../../values/data.js';
import { listOf, mappingOf, opened, overlay } from '../../values/data-tree.js';
import type { Unwrapper } from '../unwrapper.js';

export interface Release {
  readonly at: Span;
  /** A name, `repository/name`, a path, a URL or an archive. */
  readonly chart: Text;
  readonly version: Text | undefined;
  /** The sources of values, each laid over those before it. One that cannot be read is undefined. */
  readonly layers: readonly (Data | undefined)[];
}

/** What Helm takes for something other than a string. */
const TYPED = /^(true|false|null|0|-?[1-9]\d*)$/;

export function installChart(
  { at, chart, version, layers }: Release,
  placement: Placement,
  unwrapper: Unwrapper,
): void {
  const name = baseName(chart.value.replace(/\/$/, '')).replace(/(-v?\d[\w.+-]*)?\.tgz$|:.*/, '');
  const readable = layers.filter((layer) => layer?.type === 'mapping');
  const values = readable.reduce<Data>(overlay, mappingOf({}, at));
  const isComplete = layers.every((layer) => layer && (layer.type === 'mapping' || isNull(layer)));
  unwrapper.found.charts.push({ at, placement, chart: name, version, values: isComplete ? values : opened(values) });
}

/** The values in a YAML text. */
export function valuesIn(text: Text | undefined): Data | undefined {
  if (!text) return undefined;
  const { tree, problems } = parseYamlTemplate(text);
  return tree[0] ?? (problems.length === 0 && !text.hasHoles ? mappingOf({}, text.at) : undefined);
}

/** The layers that the argument of `--set` gives: `a.b=1,c={x,y}`. */
export function valuesSetBy(argument: Text, areStrings = false): (Data | undefined)[] {
  const leaf = (text: Text): Data => scalar(unescaped(text), !areStrings && TYPED.test(text.value));
  return argument.matchAll(/(?:\\.|\{[^{}]*\}|[^,])+/).map(({ whole }) => {
    const [path, written] = whole.splitOnce('=');
    if (!written) return undefined;
    const list = written.match(/^\{(.*)\}$/)?.groups[1];
    const value = list ? listOf(list.split(/(?<!\\),/).map(leaf), written.at) : leaf(written);
    return path.split(/(?<!\\)\./).reduceRight<Data>(nest, value);
  });
}

function unescaped(text: Text): Text {
  return text.replaceAll(/\\./, ({ whole }) => whole.slice(1));
}

/** `key[1]` sets one item of a list whose others are not seen here. */
function nest(value: Data, step: Text): Mapping {
  const [key, index] = step.splitOnce('[');
  const held: Data = index ? { type: 'list', at: step.at, items: [opened(value)], open: true } : value;
  return { type: 'mapping', at: key.at, entries: [{ key: unescaped(key), value: held }] };
}
