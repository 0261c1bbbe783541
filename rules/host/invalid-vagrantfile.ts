import { defineRule } from '../../src/engine/rule.js';
import { slipsOf, vagrantRefusals } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'host/invalid-vagrantfile',
  level: 'error',
  summary: 'Vagrant refuses the file that makes the nodes',
  details:
    'The rule reports a constant or a variable that is not defined where it is used, a near miss of a module, a setting, a provisioner or an option, a host name that Vagrant does not take, an `=` in a condition, a script, a playbook, an upload or a synced folder whose path just misses one of the repository, a setting that is written like a method or lacks its `vm.`, and a name, an address or a forwarded port that two machines take. Names are not judged in a file that loads code from outside the repository. A path, a clash and anything under a condition are warnings.',
  symptom:
    '`vagrant up` stops with "uninitialized constant", "undefined local variable or method" or "The following settings shouldn\'t exist".',
  remedy: 'Correct the name or the path.',
  errors: [
    /The following settings shouldn't exist/,
    /The hostname set for the VM .*should only contain letters/,
    /`playbook` does not exist on the/,
  ],
  evidence: ['hashicorp/vagrant plugins/kernel_v2/config/vm.rb'],
  on: (model) => [...vagrantRefusals(model), ...slipsOf('clash')(model)],
  check: reportMistake,
});
