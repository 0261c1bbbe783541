import { defineRule } from '../../src/engine/rule.js';
import { excludedPackages, packagesWithoutSource, unknownPackages, weighed } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'packages/not-found',
  level: 'warning',
  summary: 'the package manager is asked for a package that it does not have',
  details:
    'The rule reports a near miss of a package that nodes are given, a program in place of its package, the name that the other family of systems uses, and a version without its `=` or `-`. It also reports the packages of Docker and Kubernetes where their source is added later. An install with yum counts too where the repository file of the same run excludes or disables its packages. It is advice where the run goes on after the failure, and the command is about no part of the cluster.',
  symptom: 'The install stops with "Unable to locate package" or "No match for argument".',
  remedy: "Correct the name, or add the package's source first.",
  errors: [/Unable to locate package (containerd\.io|docker-ce|kube)/],
  evidence: ['apt-get(8)', 'https://docs.docker.com/engine/install/ubuntu/'],
  on: (model) =>
    weighed(model, [...unknownPackages(model), ...packagesWithoutSource(model), ...excludedPackages(model)]),
  check: reportMistake,
});
