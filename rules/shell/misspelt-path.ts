import { defineRule } from '../../src/engine/rule.js';
import { misspeltPaths } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/misspelt-path',
  level: 'warning',
  summary: 'a path just misses one that programs find by its name',
  details:
    "systemd, apt, the runtime and the installers look in fixed places. The rule reports a file that is written to a near miss of such a place, or read from one, and paths that people often misremember, such as that of k3s's `node-token`. A file that is both written and read under its own name is left alone.",
  symptom: 'The setting has no effect, or a step fails with "No such file or directory".',
  remedy: 'Correct the path.',
  evidence: ['modules-load.d(5)', 'sysctl.d(5)', 'sources.list(5)'],
  on: misspeltPaths,
  check: reportMistake,
});
