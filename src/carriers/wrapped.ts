import { EMPTY_ENVIRONMENT, withVariables } from '../artifacts/command.js';
import { manifestsIn, type Manifest } from '../artifacts/manifest.js';
import type { Machine, Placed } from '../artifacts/placement.js';
import type { FleetUse, Site, Use, Wrapper } from '../artifacts/wrapper.js';
import { parseYamlTemplate } from '../syntax/yaml/index.js';
import { folderOf, isYamlName } from '../text/paths.js';
import { spanKey, type Span } from '../text/span.js';
import { Text } from '../text/text.js';
import { get, getEntries, getText, isHole, isNull, scalar, type Data } from '../values/data.js';
import { unknown } from '../values/value.js';
import type { Carrier } from './carrier.js';
import { commandOf, unknownText } from './steps.js';
import { toYaml } from './terraform/encode.js';
import type { Unwrapper } from './unwrapper.js';
import type { Workspace } from './workspace.js';

/** More machines of one group would only repeat the findings of these. */
const MAX_MACHINES = 20;

export function wrappersOf({ vocabulary }: Workspace): Wrapper[] {
  return vocabulary.all('wrappers').flat();
}

/** What a wrapper does beside the steps that its descriptor gives is opaque. */
export function siteOf({ name }: Wrapper, { at, placement }: Placed, unwrapper: Unwrapper): Site {
  unwrapper.record.opaque({ at, placement, what: name });
  return {
    write(destination, content) {
      const text = content instanceof Text ? content : Text.join(content.map(toYaml), '---\n', at);
      unwrapper.write({ text, placement, destination }, at);
    },
    run(words) {
      unwrapper.run(commandOf(words, at, placement));
    },
    runFetched(url, words, variables) {
      const given = Object.entries(variables).flatMap(([key, value]) =>
        value ? { name: value.rewritten(key), value } : [],
      );
      const command = commandOf([url, ...words], at, placement, withVariables(EMPTY_ENVIRONMENT, given));
      unwrapper.run({ ...command, remote: { url: Text.derived(url, at) } });
    },
    execute(text) {
      unwrapper.execute({ text, placement, env: EMPTY_ENVIRONMENT, args: [] });
    },
  };
}

export function useOf(at: Span, read: (name: string) => Data | undefined, { journal }: Unwrapper): Use {
  journal.recognise(at);
  return {
    at,
    input: (name, ...path) => within(read(name), path),
    gap(place, message) {
      journal.notice(place, message);
    },
    secret(text) {
      if (text) journal.secret(text);
    },
  };
}

/** Whatever lies in a hole is that hole. */
function within(data: Data | undefined, [key, ...rest]: readonly string[]): Data | undefined {
  if (!data || isNull(data)) return undefined;
  if (key === undefined || isHole(data)) return data;
  const mayHaveIt = data.type === 'mapping' && data.open === true && !get(data, key);
  return mayHaveIt ? scalar(unknownText(key, 'a template may set it', data.at)) : within(get(data, key), rest);
}

export function fleetUseOf(
  wrapper: Wrapper,
  place: Placed,
  read: (name: string) => Data | undefined,
  unwrapper: Unwrapper,
): FleetUse {
  // Each use is a cluster of its own, however many one file holds.
  const flow = { ...place.placement.flow };
  const fleet = `${wrapper.name}:${spanKey(place.at)}`;
  return {
    ...useOf(place.at, read, unwrapper),
    machines({ name, at, count, address }) {
      const written = count ? (getText(count)?.value ?? '') : '1';
      const wanted = /^\d+$/.test(written) ? Number(written) : undefined;
      const length = Math.min(wanted ?? 1, MAX_MACHINES);
      return Array.from({ length }, (_, index) => {
        const own = wanted === 1 ? name : `${name}-${index + 1}`;
        const machine: Machine = {
          id: `${fleet}:${spanKey(at)}:${own}`,
          name: unknown(`named by ${wrapper.name}`, { at, text: Text.derived(own, at) }),
          at,
          fleet,
          groups: [],
          isPrebuilt: true,
          addresses: address && index === 0 ? [{ address, kind: 'interface' }] : [],
          repeated: index === length - 1 && length !== wanted,
        };
        unwrapper.found.machines.push(machine);
        return siteOf(wrapper, { at, placement: { flow, guards: place.placement.guards, machine } }, unwrapper);
      });
    },
  };
}

function neighboursOf({ sign }: Wrapper, { file, placement }: Manifest, { workspace }: Unwrapper): Manifest[] {
  if (!file) return [];
  const beside =
    file.path === undefined || placement.flow.isolated ? [] : workspace.repository.children(folderOf(file.path));
  const others = beside
    .filter((path) => path !== file.path && isYamlName(path))
    .flatMap((path) => workspace.textOf(path) ?? []);
  return [file.text, ...others.filter(({ value }) => sign.test(value))]
    .flatMap((text) => parseYamlTemplate(text).tree)
    .flatMap((data) => manifestsIn(data, placement));
}

/** Turns the file or the objects of a wrapper into the files and commands that it makes of them. */
export const wrappedCarrier: Carrier = {
  name: 'wrapper',
  file({ path = '', text, placement }, unwrapper) {
    if (!/\.ya?ml/.test(path)) return false;
    for (const wrapper of unwrapper.workspace.shared(wrappersOf)) {
      if (!('isFile' in wrapper) || !wrapper.isFile(text.value)) continue;
      const [data] = parseYamlTemplate(text).tree;
      const at = getEntries(data)[0]?.key.at;
      if (at) wrapper.expand(fleetUseOf(wrapper, { at, placement }, (name) => get(data, name), unwrapper));
      else unwrapper.journal.recognise(text.at);
      return true;
    }
    return false;
  },
  manifest(object, unwrapper) {
    for (const wrapper of unwrapper.workspace.shared(wrappersOf)) {
      if (!('isObject' in wrapper) || !wrapper.isObject(object)) continue;
      const { data, placement } = object;
      const place = { at: (get(data, 'kind') ?? data).at, placement };
      const use = fleetUseOf(wrapper, place, (name) => get(data, name), unwrapper);
      wrapper.expand({ ...use, object, neighbours: () => neighboursOf(wrapper, object, unwrapper) });
    }
  },
};
