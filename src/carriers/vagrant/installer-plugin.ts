import { EMPTY_ENVIRONMENT, UNSEEN_ENVIRONMENT, withVariables, type Environment } from '../../artifacts/command.js';
import type { VagrantPlugin } from '../../artifacts/marks.js';
import type { Placement } from '../../artifacts/placement.js';
import { parseEnvFile } from '../../syntax/env-file.js';
import { splitWords } from '../../syntax/shell/words.js';
import { Text } from '../../text/text.js';
import { getText, type Data } from '../../values/data.js';
import { commandOf, variablesIn } from '../steps.js';
import { toYaml } from '../terraform/encode.js';
import type { Unwrapper } from '../unwrapper.js';
import { rubyText } from './value.js';

/** The provisioner of an installer's plugin writes a config and runs the install script. */
export function provisionByPlugin(
  { configPath, scriptUrl }: VagrantPlugin,
  option: (name: string) => Data | undefined,
  source: Text,
  placement: Placement,
  unwrapper: Unwrapper,
): void {
  const [config, args] = [option('config'), option('args')];
  const destination = getText(option('config_path'))?.value ?? configPath;
  if (config) unwrapper.write({ text: getText(config) ?? toYaml(config), placement, destination });
  const url = getText(option('installer_url')) ?? source.rewritten(scriptUrl);
  const words = args?.type === 'list' ? args.items.map(rubyText) : args ? splitWords(rubyText(args)) : [];
  unwrapper.run({ ...commandOf([url, ...words], source.at, placement, environmentOf(option('env'))), remote: { url } });
}

/** A hash, or the lines of a file that the shell sources. */
function environmentOf(env: Data | undefined): Environment {
  if (!env || env.type === 'mapping') return withVariables(EMPTY_ENVIRONMENT, variablesIn(env));
  const { variables, open } = parseEnvFile(
    env.type === 'list' ? Text.join(env.items.map(rubyText), '\n', env.at) : env.text,
  ).tree;
  return withVariables(open ? UNSEEN_ENVIRONMENT : EMPTY_ENVIRONMENT, variables);
}
