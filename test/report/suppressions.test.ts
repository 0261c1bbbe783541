import { expect, test } from 'vitest';
import { Suppressions } from '../../src/engine/suppressions.js';
import { textOf } from '../support/lint.js';

const RULE = 'k3s/unknown-flag';
const NEXT = `preflint-disable-next-line ${RULE}`;

function silences(content) {
  const at = textOf(content).match(/FAULT/).whole.at;
  return new Suppressions((path) => path).silences({ ruleId: RULE, at, related: [] });
}

test.each([
  `# ${NEXT} -- a reason\nFAULT`,
  `; ${NEXT}\nFAULT`,
  `// preflint-disable-next-line k3s/*\nFAULT`,
  `<!-- ${NEXT} -->\n\`\`\`sh\na\nFAULT\n\`\`\``,
  `FAULT # preflint-disable-line k3s/removed-flag, ${RULE}`,
  '# preflint-disable\na\nFAULT',
  `# ${NEXT}\n# another comment\ncurl a |\n  sh -s - \\\n  FAULT`,
  `# ${NEXT}\nEXEC="server\n  FAULT"`,
  `# ${NEXT}\ncat > a <<'EOF'\nb\nFAULT\nEOF`,
  `# ${NEXT}\n- name: Install\n  shell: >-\n    a\n    FAULT`,
  `# ${NEXT}\nargs: >-\n  a\n  FAULT`,
  `# ${NEXT}\ncommand:\n  - a\n  - FAULT`,
  `# ${NEXT}\ncommand:\n- a\n- FAULT`,
  `/* ${NEXT} */\ninline = [\n  "a",\n  "FAULT"\n]`,
  `# ${NEXT}\nARGS=(\n  $(a)\n  FAULT\n)`,
])('silences %j', (content) => {
  expect(silences(content)).toBe(true);
});

test.each([
  `# ${NEXT}\na\nFAULT`,
  `# ${NEXT}\necho "it's"\nFAULT 'a'`,
  `# ${NEXT}\na: b\nc: FAULT`,
  `# ${NEXT}\n- hosts: all\n  tasks:\n    - shell: FAULT`,
  '# preflint-disable-next-line k3s/removed-flag\nFAULT',
  `# preflint-disable\n# preflint-enable ${RULE}\nFAULT`,
  'FAULT\n# preflint-disable',
  `# ${NEXT}\ncommand:\n  - a\nother:\n  - FAULT`,
  `# ${NEXT}\ntasks:\n  - name: a\n  - shell: FAULT`,
  `# ${NEXT}\ninline = [\n  "a"]\nother = [\n  "FAULT"\n]`,
])('does not silence %j', (content) => {
  expect(silences(content)).toBe(false);
});

test('a comment at a related place silences the finding', () => {
  const related = [{ at: textOf(`b # preflint-disable-line ${RULE}`, 'other').slice(0, 1).at, message: '' }];
  expect(new Suppressions((path) => path).silences({ ruleId: RULE, at: textOf('a').at, related })).toBe(true);
});
