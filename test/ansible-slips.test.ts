import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { play, remarks } from './support/healthy.js';

// Each case is some tasks or plays, then other files after `--- PATH`. `«wrong¦right»` marks the slip, and the first line
// is what it gets. A case that starts with `# quiet` only looks like one.
const CASES = readFileSync(join(import.meta.dirname, 'ansible-slips.txt'), 'utf8')
  .trim()
  .split('\n\n');

const VARIABLES =
  'ver: "1.30"\nport: 6443\npkgs: [curl, jq]\nconf_dir: /etc/k8s\nnet: {cidr: 10.244.0.0/16, mtu: 1400}\nuse_ha: true\n';
const LAST_PLAY = '- hosts: masters\n  become: true\n  tasks:\n    - command: kubeadm init\n';

function findingsOf(source) {
  const [tasks, ...others] = source.split(/^--- (.*)\n/m);
  const files = play(tasks, { 'group_vars/all.yml': VARIABLES });
  if (tasks.startsWith('- hosts')) files['site.yml'] = `${tasks}\n${LAST_PLAY}`;
  for (let index = 0; index < others.length; index += 2) files[others[index]] = `${others[index + 1]}\n`;
  const present = Object.entries(files).filter(([, content]) => content.trim() !== 'NONE');
  return remarks(Object.fromEntries(present)).filter((line) =>
    /^(ansible\/|shell\/needs-root|inventory\/(misspelt-variable|ignored-key))/.test(line),
  );
}

test.each(CASES.map((text) => /^# (.*)\n([^]*)/.exec(text).slice(1)))('%s', (finding, source) => {
  const [wrong, right] = ['$1', '$2'].map((side) => source.replace(/«([^¦]*)¦([^»]*)»/g, side));
  if (wrong !== right) expect(findingsOf(wrong)).toContain(finding);
  expect(findingsOf(right)).toEqual([]);
});
