import { defineRule } from '../../src/engine/rule.js';
import { unreadSources } from '../../src/subjects.js';
import { reportMistake } from '../shared/report-mistake.js';

export default defineRule({
  id: 'packages/source-not-read',
  level: 'warning',
  summary: 'kubeadm or containerd is installed before apt has read its source',
  details:
    'apt knows the packages of a source only after `apt-get update`. The rule reports a script that adds pkgs.k8s.io or download.docker.com and installs from it with no update in between.',
  symptom: 'apt says "Unable to locate package kubeadm".',
  remedy: 'Run `apt-get update` after the source is written.',
  errors: [/Unable to locate package kube(adm|let)/],
  evidence: ['apt-get(8)'],
  on: unreadSources,
  check: reportMistake,
});
