import type { Mount } from '../../artifacts/command.js';
import { parseEnvFile } from '../../syntax/env-file.js';
import { splitWords } from '../../syntax/shell/words.js';
import { maskTemplates } from '../../syntax/template-mask.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { folderOf, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { get, getEntries, getItems, getText, getTexts, type Data } from '../../values/data.js';
import { mapTexts } from '../../values/data-tree.js';
import type { Carrier } from '../carrier.js';
import { unknownText, variablesIn } from '../steps.js';
import { mountOf, startContainer, type Container } from './container.js';
import { interpolate } from './interpolate.js';

/** Starts each service of a compose file as a machine. */
export const composeCarrier: Carrier = {
  name: 'compose',
  file({ text, placement }, unwrapper) {
    if (!/^services:/m.test(text.value) || !/^ +(image|build):/m.test(text.value)) return false;
    const [document] = parseYaml(maskTemplates(text, (tag) => tag.startsWith('${'))).tree;
    const services = getEntries(document, 'services').filter(
      ({ value }) => getText(value, 'image') ?? get(value, 'build'),
    );
    const fleet = text.at.file.path;
    const cwd = folderOf(fleet);
    const settings = unwrapper.workspace.textOf(joinPath(cwd, '.env'));
    const variables = new Map(
      (settings ? parseEnvFile(settings).tree.variables : []).map((variable) => [variable.name.value, variable]),
    );
    for (const { key, value } of services) {
      const service = mapTexts(value, (written) => interpolate(written, variables));
      startContainer({ ...containerOf(key, service), fleet }, { ...placement, cwd }, unwrapper);
    }
    return services.length > 0 && /compose[^/]*$/.test(fleet);
  },
};

function containerOf(name: Text, service: Data): Container {
  const replicas = getText(service, 'deploy', 'replicas') ?? getText(service, 'scale');
  // The file that it extends may set anything.
  const inherited = get(service, 'extends') ? [unknownText('(extends)', 'set in another file', service.at)] : [];
  return {
    at: name.at,
    image: getText(service, 'image') ?? unknownText('(image)', 'built from a Dockerfile', name.at),
    entrypoint: wordsOf(get(service, 'entrypoint')),
    args: get(service, 'command') ? wordsOf(get(service, 'command')) : inherited,
    mounts: getItems(service, 'volumes').flatMap(mountsOf),
    envFiles: [
      ...getTexts(service, 'env_file'),
      ...getItems(service, 'env_file').flatMap((file) => getText(file, 'path') ?? []),
      ...inherited,
    ],
    variables: variablesIn(get(service, 'environment')),
    workingFolder: getText(service, 'working_dir'),
    hostname: getText(service, 'hostname'),
    alias: name,
    repeated: replicas !== undefined && replicas.value !== '1',
  };
}

function wordsOf(command: Data | undefined): Text[] {
  return command?.type === 'scalar' ? splitWords(command.text) : getTexts(command);
}

function mountsOf(volume: Data): Mount[] {
  if (volume.type === 'scalar') return [mountOf(volume.text)];
  const target = getText(volume, 'target');
  return target
    ? [{ target, hostPath: getText(volume, 'type')?.value === 'volume' ? undefined : getText(volume, 'source') }]
    : [];
}
