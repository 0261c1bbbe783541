import { defineRule } from '../../src/engine/rule.js';
import { missingFolders } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/missing-folder',
  level: 'warning',
  summary: 'a file is written into a folder that is not there yet',
  details:
    "A redirection, `tee`, `cp`, a download, an upload by Terraform and Ansible's `template` make no folders, and on a new machine those of k3s, the runtime, the kubelet and the balancer come only with their installer or package. `~/.kube` and the folders of drop-ins come with nothing, nor does a folder in `/vagrant` that the repository lacks. The rule is quiet if any other step may have made the folder.",
  symptom: 'The step fails with "No such file or directory", and the node starts without the file.',
  remedy: 'Run `mkdir -p` first.',
  errors: [
    /rancher\/k3s\S*: (No such file or directory|Directory nonexistent)/,
    /Destination directory \S*rancher\S* does not exist/,
  ],
  evidence: ['k3s-io/k3s install.sh'],
  on: missingFolders,
  check: reportMistake,
});
