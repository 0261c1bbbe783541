import { withVariables, type Environment } from '../../artifacts/command.js';
import { guardedBy, type Placement } from '../../artifacts/placement.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { joinPath } from '../../text/paths.js';
import { Text } from '../../text/text.js';
import { get, getEntries, getItems, getText, getTexts, type Data } from '../../values/data.js';
import { hostChoiceOf } from '../../values/guard.js';
import type { Carrier } from '../carrier.js';
import { commandOf, variablesIn } from '../steps.js';
import type { Unwrapper } from '../unwrapper.js';
import { RUNNER_ENVIRONMENT, startJob } from './job.js';

const WORKFLOW = /(^|\/)\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/;

/** Reads each job of a GitHub workflow as a flow. */
export const workflowCarrier: Carrier = {
  name: 'GitHub workflow',
  file({ path, text, placement }, unwrapper) {
    if (path === undefined || !WORKFLOW.test(path)) return false;
    const [workflow] = parseYaml(text).tree;
    for (const { value: job } of getEntries(workflow, 'jobs'))
      if (workflow) runJob(job, workflow, placement, unwrapper);
    return true;
  },
};

/** Fills in `${{ }}` where it names a variable, or a matrix axis with one value. */
function expand(text: Text, job: Data, env: Environment): Text {
  return text.replaceAll(/\$\{\{([^]{0,2000}?)\}\}/, ({ whole, groups: [, inside] }) => {
    const expression = inside?.value.trim() ?? '';
    if (expression === 'github.workspace') return '.';
    const [, context, name = ''] = /^(env|matrix)\.([\w-]+)$/.exec(expression) ?? [];
    const axis =
      context === 'matrix' && !get(job, 'strategy', 'matrix', 'include')
        ? getTexts(job, 'strategy', 'matrix', name)
        : [];
    const value = context === 'env' ? env.variables.get(name)?.value : axis.length === 1 ? axis[0] : undefined;
    if (value && !value.value.includes('${{')) return value.usedAt(whole.at);
    const symbol = `workflow:${whole.at.file.path}:${job.at.start}:${expression}`;
    return Text.hole({ written: whole.value, symbol, reason: 'set when the workflow runs' }, whole.at);
  });
}

function runJob(job: Data, workflow: Data, outer: Placement, unwrapper: Unwrapper): void {
  const extend = (env: Environment, holder: Data): Environment =>
    withVariables(
      env,
      variablesIn(get(holder, 'env')).map(({ name, value }) => ({ name, value: expand(value, job, env) })),
    );
  const jobEnv = [workflow, job].reduce(extend, RUNNER_ENVIRONMENT);
  const image = getText(job, 'container') ?? getText(job, 'container', 'image');
  const start = startJob(image && expand(image, job, jobEnv), outer, unwrapper);
  for (const step of getItems(job, 'steps')) {
    const env = extend(jobEnv, step);
    const read = (...path: string[]): Text | undefined => {
      const text =
        getText(step, ...path) ??
        getText(job, 'defaults', 'run', ...path) ??
        getText(workflow, 'defaults', 'run', ...path);
      return text && expand(text, job, env);
    };
    const placement = guardedByCondition(start, getText(step, 'if')?.value);
    const [text, repository] = [read('run'), read('with', 'repository')];
    if (text && /^(ba)?sh\b/.test(read('shell')?.value ?? 'bash')) {
      unwrapper.execute({
        text,
        env,
        isStrict: true,
        placement: { ...placement, cwd: joinPath(read('working-directory')?.value ?? '') },
      });
    } else if (repository && read('uses')?.value.startsWith('actions/checkout@')) {
      const ref = read('with', 'ref');
      const url = Text.concat(['https://github.com/', repository]);
      unwrapper.run(
        commandOf(['git', 'clone', ...(ref ? ['-b', ref] : []), url, read('with', 'path') ?? '.'], step.at, placement),
      );
    }
  }
}

/** `a != b` is the other arm of `a == b`. */
function guardedByCondition(placement: Placement, written: string | undefined): Placement {
  const test = written?.replace(/^\$\{\{|\}\}$/g, '').trim();
  if (test === undefined || /^(always|success)\(\)$/.test(test)) return placement;
  const isNegated = !/&&|\|\|/.test(test) && test.includes('!=');
  const condition = isNegated ? test.replace('!=', '==') : test;
  return guardedBy(placement, { condition, arm: Number(isNegated), selectsHost: hostChoiceOf(condition) });
}
