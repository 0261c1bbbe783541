import { defineRule } from '../../src/engine/rule.js';
import { invalidSources } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'packages/invalid-source',
  level: 'warning',
  summary: "a source of a node's packages is malformed, or lies in a file that is not read",
  details:
    'apt reads only the files of sources.list.d that end in `.list` or `.sources`, and each line needs a type, a URL and a suite. The rule also knows the options of a line, the suites at download.docker.com, the layout of pkgs.k8s.io, for sources and for their keys, and the retired repositories at dockerproject.org.',
  symptom: '`apt-get update` fails with "Malformed entry" or "403 Forbidden", or the packages are not found.',
  remedy:
    'Write the source as `deb [signed-by=KEY] https://pkgs.k8s.io/core:/stable:/vX.Y/deb/ /`, in a file that ends in `.list`.',
  errors: [/Malformed entry \d+ in list file .*(kubernetes|docker)/],
  evidence: [
    'sources.list(5)',
    'https://kubernetes.io/docs/setup/production-environment/tools/kubeadm/install-kubeadm/',
  ],
  on: invalidSources,
  check: reportMistake,
});
