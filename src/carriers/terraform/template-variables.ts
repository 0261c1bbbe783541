import { namesNotGiven } from '../../syntax/hcl/template-names.js';
import type { Text } from '../../text/text.js';
import type { Data } from '../../values/data.js';
import type { Project } from './project.js';

export function noteTemplateVariables(text: Text, variables: Data, { unwrapper, placement }: Project): void {
  if (variables.type !== 'mapping' || variables.open || variables.entries.some(({ key }) => key.hasHoles)) return;
  const given = variables.entries.map(({ key }) => key.value);
  const related = { at: variables.at, message: 'the variables that it is given' };
  for (const mistake of namesNotGiven(text, given))
    unwrapper.record.slip({ ...mistake, kind: 'template variable', placement, related });
}
