import { defineRule } from '../../src/engine/rule.js';
import { absentUnits, uninstalledPrograms, unknownChartSources, weighed } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'shell/not-installed',
  level: 'warning',
  summary: 'a step needs a program or a chart repository that is not there yet',
  details:
    'The rule knows the programs and services that no stock system has. It reports the first command that needs one where the same run installs it only later. Likewise for the repository of a chart that is added later, or never to a Helm that the run has just installed, and for a unit of k3s that its installer does not make for that role. It is quiet if any earlier or unseen step may bring the program. Enabling or starting a unit too early is advice where the run goes on, since its package or installer does that.',
  symptom: 'The step fails with "command not found", "Unit ... not found" or "repo ... not found".',
  remedy: 'Install it before this step.',
  errors: [/\b(helm|cilium): (command )?not found/, /Error: .*repo \S+ not found/],
  evidence: ['helm/helm pkg/downloader/chart_downloader.go'],
  on: (model) => weighed(model, [...uninstalledPrograms(model), ...absentUnits(model), ...unknownChartSources(model)]),
  check: reportMistake,
});
