import { withVariables, type Environment } from '../../artifacts/command.js';
import { parseYaml } from '../../syntax/yaml/index.js';
import { Text } from '../../text/text.js';
import { get, getEntries, getText, getTexts, type Data } from '../../values/data.js';
import { overlay } from '../../values/data-tree.js';
import type { Carrier } from '../carrier.js';
import { interpolate } from '../docker/interpolate.js';
import { RUNNER_ENVIRONMENT, startJob } from './job.js';

/** Reads each job of a GitLab pipeline as a flow. */
export const gitlabCarrier: Carrier = {
  name: 'GitLab CI',
  file({ path, text, placement: outer }, unwrapper) {
    if (path === undefined || !/\.gitlab-ci\.ya?ml$/.test(path)) return false;
    const pipeline = parseYaml(text).tree.at(-1);
    const resolved = new Map<Data, Data>();
    for (const { key, value } of getEntries(pipeline)) {
      const job = withParents(value, pipeline, resolved);
      if (key.value.startsWith('.') || !get(job, 'script')) continue;
      const setting = (name: string): Data | undefined =>
        get(job, name) ?? get(pipeline, 'default', name) ?? get(pipeline, name);
      const env = [pipeline, job].reduce(withVariablesOf, RUNNER_ENVIRONMENT);
      const image = getText(setting('image')) ?? getText(setting('image'), 'name');
      const placement = startJob(image && interpolate(image, env.variables), outer, unwrapper);
      for (const parts of [['before_script', 'script'], ['after_script']]) {
        const lines = parts.flatMap((name) => linesOf(setting(name)));
        if (lines.length > 0) unwrapper.execute({ text: Text.join(lines, '\n'), placement, env, isStrict: true });
      }
    }
    return true;
  },
};

/** A job over those that it `extends`. In a cycle, a job is found in `resolved` as it is written. */
function withParents(job: Data, pipeline: Data | undefined, resolved: Map<Data, Data>): Data {
  if (!resolved.has(job)) {
    resolved.set(job, job);
    const parents = getTexts(job, 'extends').flatMap((name) => get(pipeline, name.value) ?? []);
    resolved.set(job, [...parents.map((parent) => withParents(parent, pipeline, resolved)), job].reduce(overlay));
  }
  return resolved.get(job) ?? job;
}

function withVariablesOf(outer: Environment, holder: Data | undefined): Environment {
  return getEntries(holder, 'variables').reduce((env, { key: name, value }) => {
    const text = getText(value) ?? getText(value, 'value');
    return text ? withVariables(env, [{ name, value: interpolate(text, env.variables) }]) : env;
  }, outer);
}

function linesOf(script: Data | undefined): Text[] {
  return script?.type === 'list' ? script.items.flatMap(linesOf) : getTexts(script);
}
