import { INHERITED_ENVIRONMENT, withVariables, type Environment } from '../../artifacts/command.js';
import { parseJustfile } from '../../syntax/justfile.js';
import { dedent } from '../../text/dedent.js';
import { folderOf } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import type { Carrier } from '../carrier.js';
import { decidedLater, fillIn, runRecipes, type Recipe } from './recipes.js';

const JUSTFILE = /(^|\/)\.?justfile$|\.just$/i;
const VARIABLE = /\{\{ *([\w-]+) *\}\}/;
const LOGICAL_LINE = /(?:[^\\\n]|\\[^]?)+/;
/** A dotenv file, an import, or parameters that become variables. */
const SETS_MORE_VARIABLES = /^(set +(dotenv|export)|import\b|@?[\w-]+ [^:\n]{0,200}\$\w)/m;
const OTHER_SHELL = /^set +shell *:= *\[ *(?!["'](\S*\/)?(ba|z|da)?sh["'])["']/m;

/** A recipe with a `#!` line is one script. In any other, each line has a shell of its own. */
function scriptsIn(body: Text): Text[] {
  const text = dedent(body).trim();
  if (text.value.startsWith('#!')) return /^#!.*\b(ba|z|da)?sh\b/.test(text.value) ? [text] : [];
  return text.matchAll(LOGICAL_LINE).map(({ whole }) => whole.replaceAll(/^[@-]+/, () => ''));
}

/** Reads the recipes of a justfile. */
export const justfileCarrier: Carrier = {
  name: 'justfile',
  file({ path, text, placement: outer }, unwrapper) {
    if (path === undefined || !JUSTFILE.test(path) || OTHER_SHELL.test(text.value)) return false;
    const statements = parseJustfile(text).tree;
    const variables = statements
      .filter((statement) => statement.kind === 'assignment')
      .map(({ name, value, exported }) => ({ name, exported, value: value?.length ? value : decidedLater(name) }));
    const isOpen = path.endsWith('.just') || SETS_MORE_VARIABLES.test(text.value);
    const inherited: Environment = isOpen ? { ...INHERITED_ENVIRONMENT, rest: 'unseen' } : INHERITED_ENVIRONMENT;
    const env = withVariables(
      inherited,
      variables.filter(({ exported }) => exported),
    );
    const recipes = statements
      .filter((statement) => statement.kind === 'recipe')
      .map(({ name, parameters, dependencies, body }): Recipe => ({
        name,
        needs: dependencies,
        run(placement, _given, start) {
          const own = parameters.map((parameter) => ({ name: parameter, value: decidedLater(parameter) }));
          const values = new Map([...variables, ...own].map((variable) => [variable.name.value, variable.value]));
          for (const dependency of dependencies) start(dependency, new Map());
          for (const script of scriptsIn(body))
            unwrapper.execute({ text: fillIn(script, VARIABLE, values), placement, env, onFailure: 'stops' });
        },
      }));
    runRecipes(recipes, { ...outer, cwd: folderOf(path) }, unwrapper);
    return true;
  },
};
