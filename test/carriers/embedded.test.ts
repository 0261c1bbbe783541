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
  ['pieces to be joined', "commands:\n  - - 'k3s server --cluster-cidr '\n    - !Ref Pods\n"],
  ['a tag in square brackets', 'run: k3s server --cluster-cidr [[ .pods ]] --node-name a\n'],
  ['a parameter', 'steps:\n  - run: k3s server --cluster-cidr ${{ inputs.range }} --${{ inputs.flag }}\n'],
])('nothing is reported on %s', (_, yaml) => {
  expect(lint({ 'pipeline.yml': yaml })).toEqual([]);
});

test('user data that is a cloud-config is read as one', () => {
  const files = { 'stack.yml': `UserData: |\n  #cloud-config\n  runcmd:\n    - >\n      ${LINE}\n` };
  expect(noticesOf(files)).toEqual([]);
  expect(lint(files)).toHaveLength(1);
});

test('a step for another shell is not read as a POSIX script', () => {
  const yaml = 'steps:\n  - shell: pwsh\n    run: |\n      kubeadm join --token $token `\n        10.0.0.1:6443\n';
  expect(noticesOf({ 'action.yml': yaml })).toEqual([]);
});
