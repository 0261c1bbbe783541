import { INHERITED_ENVIRONMENT, withVariables, type Environment } from '../../artifacts/command.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { folderOf, joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { get, getEntries, getItems, getText, type Data } from '../../values/data.js';
import type { Carrier } from '../carrier.js';
import type { Unwrapper } from '../unwrapper.js';
import { decidedLater, fillIn, runRecipes, type Recipe, type Values } from './recipes.js';

const TASKFILE = /(^|\/)[Tt]askfile(\.dist)?\.ya?ml$/;
const VARIABLE = /\{\{ *\.(\w+) *\}\}/;

/** Reads the tasks of a Taskfile. Each command has a shell of its own. */
export const taskfileCarrier: Carrier = {
  name: 'Taskfile',
  file({ path, text, placement }, unwrapper) {
    if (path === undefined || !TASKFILE.test(path)) return false;
    const [taskfile] = parseYaml(text).tree;
    if (!taskfile || !get(taskfile, 'tasks')) return false;
    const recipes = getEntries(taskfile, 'tasks').map(({ key, value }) => recipeOf(key, value, taskfile, unwrapper));
    runRecipes(recipes, { ...placement, cwd: folderOf(path) }, unwrapper);
    return true;
  },
};

/** The variables of a `vars` or `env` mapping. Each sees those before it. */
function valuesIn(mapping: Data | undefined, outer: Values): Values {
  const values = new Map(outer);
  for (const { key, value } of getEntries(mapping)) {
    const text = getText(value);
    values.set(key.value, text?.length ? fillIn(text, VARIABLE, values) : decidedLater(key));
  }
  return values;
}

function environmentOf(holders: readonly Data[], values: Values, name: Text): Environment {
  // One in a subfolder may be included by another, and get its variables.
  const isOpen = folderOf(name.at.file.path) !== '' || holders.some((holder) => get(holder, 'dotenv'));
  const variables = holders.flatMap((holder) => {
    const own = valuesIn(get(holder, 'env'), values);
    return getEntries(holder, 'env').map(({ key }) => ({ name: key, value: own.get(key.value) ?? decidedLater(key) }));
  });
  return withVariables(isOpen ? { ...INHERITED_ENVIRONMENT, rest: 'unseen' } : INHERITED_ENVIRONMENT, variables);
}

function commandsOf(task: Data): readonly Data[] {
  if (task.type !== 'mapping') return task.type === 'list' ? task.items : [task];
  return get(task, 'cmd') ? [task] : getItems(task, 'cmds');
}

function recipeOf(name: Text, task: Data, taskfile: Data, unwrapper: Unwrapper): Recipe {
  const steps = [
    ...getItems(task, 'deps').map((step) => ({
      step,
      called: getText(step) ?? getText(step, 'task'),
      script: undefined,
    })),
    ...commandsOf(task).map((step) => ({
      step,
      called: getText(step, 'task'),
      script: getText(step) ?? getText(step, 'cmd'),
    })),
  ];
  return {
    name,
    needs: steps.flatMap(({ called }) => called?.value ?? []),
    run(outer, given, start) {
      const values = valuesIn(get(task, 'vars'), new Map([...valuesIn(get(taskfile, 'vars'), new Map()), ...given]));
      const env = environmentOf([taskfile, task], values, name);
      const written = getText(task, 'dir');
      const folder = written && fillIn(written, VARIABLE, values);
      const isBelow = !folder?.hasHoles && !/^[/~]/.test(folder?.value ?? '');
      const placement = { ...outer, cwd: isBelow ? joinPath(outer.cwd ?? '', folder?.value ?? '') : undefined };
      for (const { step, called, script } of steps) {
        const onFailure = (get(step, 'ignore_error') ?? get(task, 'ignore_error')) ? 'expected' : 'stops';
        if (called) {
          const passed = [...valuesIn(get(step, 'vars'), values)].filter(([key]) => get(step, 'vars', key));
          start(called.value, new Map(passed));
        } else if (script)
          unwrapper.execute({ text: fillIn(script, VARIABLE, values), placement, env, args: [], onFailure });
      }
    },
  };
}
