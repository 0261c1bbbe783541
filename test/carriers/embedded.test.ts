import { expect, test } from 'vitest';
import { lint, modelOf } from '../support/lint.js';

const LINE = 'curl -sfL https://get.k3s.io | sh -s - server --tls-sna example.com';
const noticesOf = (files) => modelOf(files).journal.notices.map(({ path, message }) => `${path}: ${message}`);

test('an install command in a format that is not read gets a notice, unless it is in a comment', () => {
  expect(noticesOf({ Jenkinsfile: `node {\n  sh '${LINE}'\n}\n`, 'image.pkr.hcl': `# ${LINE}\n` })).toEqual([
    'Jenkinsfile: the install command on line 2 was not checked: preflint does not read this format',
  ]);
});

test.each([
  ['prose', `description: ${LINE}\n`],
  ['the words of one command', 'command:\n  - k3s server --tls-sna\n  - example.com\n'],
  ["another installer's manifest", `apiVersion: example.org/v1\nkind: Plan\nscript: ${LINE}\n`],
  ['a step that earlier steps prepare', 'steps:\n  - run: k3s agent --server https://10.0.0.1:6443\n'],
  ['a parameter', 'steps:\n  - run: k3s server --cluster-cidr ${{ inputs.range }} --${{ inputs.flag }}\n'],
])('nothing is reported on %s', (_, yaml) => {
  expect(lint({ 'pipeline.yml': yaml })).toEqual([]);
});
