import { firstLineOf } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { getText, scalar, type Data } from '../../values/data.js';
import { isKnown } from '../../values/value.js';
import { nearestSetting } from '../inventory/ansible-config.js';
import type { Workspace } from '../workspace.js';
import { flagOf } from './conditions.js';
import type { Context } from './context.js';
import { render, winningDefinition } from './scope.js';

/** Who runs a task on its own host, if the files say. Variables outrank keywords, and those outrank `ansible.cfg`. */
export function userOf(context: Context): Text | string | undefined {
  const { run, playbookFolder, login, delegate } = context;
  const setting = (keyword: string, ...variables: string[]): Data | undefined => {
    const written =
      variables.map((name) => winningDefinition(name, context)).find(isKnown)?.value.value ?? login?.[keyword];
    if (written) return render(written, context);
    const configured = nearestSetting(run.unwrapper.workspace, playbookFolder, keyword);
    return configured === undefined
      ? undefined
      : scalar(Text.derived(configured, firstLineOf(context.placement.flow.entry)));
  };
  const become = setting('become', 'ansible_become');
  if (flagOf(become) === true) return getText(setting('become_user', 'ansible_become_user')) ?? 'root';
  // `--become` on the command line holds wherever the files are silent.
  const isPlain = become
    ? flagOf(become) === false
    : !context.isOpen && !run.unwrapper.workspace.shared(becomesByOption);
  return isPlain && !delegate ? getText(setting('remote_user', 'ansible_user', 'ansible_ssh_user')) : undefined;
}

function becomesByOption(workspace: Workspace): boolean {
  return workspace.hasText(
    /ansible-playbook\b[^]{0,300}?\s(-b|--become)(\s|$)|\.(become|sudo) *=|raw_arguments|ANSIBLE_BECOME/,
  );
}
