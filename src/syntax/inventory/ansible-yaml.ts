import { lineAt } from '../../text/span.js';
import type { Text } from '../../text/text.js';
import { entriesUnder } from '../../values/data-tree.js';
import type { Data } from '../../values/data.js';
import { defineSyntax } from '../define-syntax.js';
import type { ReportProblem } from '../plugins.js';
import { parseYaml, YAML_TOKEN } from '../yaml/index.js';

const BARE_TEMPLATE = 'a value that starts with `{{` must be quoted, or YAML reads it as a mapping';

function parse(text: Text, report: ReportProblem): Data | undefined {
  const { tree, problems } = parseYaml(text);
  for (const { message, at, certain } of problems) {
    const line = lineAt(at);
    report(/^\s*(- +|[\w.-]+: +)\{\{/.test(line) ? BARE_TEMPLATE : message, at, certain);
  }
  const [document, second] = tree;
  if (second) report('Ansible reads one YAML document from a file, and this is a second', startOf(second, text));
  // PyYAML cannot make a key of the inner mapping that `{{ x }}` is.
  const unhashable = text.value.includes('{{') ? entriesUnder(document) : [];
  for (const { key } of unhashable) if (key.hasHoles) report(BARE_TEMPLATE, key.at);
  return problems.length === 0 ? document : undefined;
}

/** The `---` before a document. */
function startOf({ at }: Data, text: Text): Data['at'] {
  const marker = text.value.lastIndexOf('\n---', at.start);
  return marker === -1 ? at : text.slice(marker + 1, marker + 4).at;
}

/** The one document of a file that Ansible loads as YAML. */
export const parseAnsibleYaml = defineSyntax<Data | undefined>({
  name: 'YAML',
  token: YAML_TOKEN,
  parse,
  empty: () => undefined,
});
