import { defineRule } from '../../src/engine/rule.js';
import { bashForms } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/needs-bash',
  level: 'warning',
  summary: 'a script uses a form of bash, and dash runs it',
  details:
    "cloud-init's `runcmd`, Terraform's `remote-exec`, Ansible's `shell` and a `#!/bin/sh` line all run `/bin/sh`, which on Debian and Ubuntu is dash. The rule reports the first such form of a script, where the same run uses apt without asking for the system first. A test for root is advice. From Debian 13 and Ubuntu 25.04 dash has `pipefail`, so that is advice unless the files name an older release.",
  symptom: 'The step prints "[[: not found", "source: not found", "Illegal option -o pipefail" or "Syntax error".',
  remedy: 'Run the script with bash, or use the portable form.',
  errors: [/: (\[\[|source): not found/, /Illegal option -o pipefail/],
  evidence: ['dash(1)'],
  on: bashForms,
  check: reportMistake,
});
