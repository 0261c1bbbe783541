import { k3sRuns } from '../../../src/tools/k3s/run.js';
import { k3s } from '../../../src/tools/k3s/view.js';
import { lint, modelOf } from '../../support/lint.js';

export const CONFIG = 'etc/rancher/k3s/config.yaml';

export const script = (...lines) => ['#!/bin/sh', ...lines, ''].join('\n');
export const installer = (args = '', env = '') => `curl -sfL https://get.k3s.io | ${env} sh -s - ${args}`;
export const unit = (args) => `[Service]\nExecStart=/usr/local/bin/k3s ${args}\n`;

export const runsOf = (files, options = {}) => modelOf(files, options).of(k3sRuns);
export const clustersOf = (files) => modelOf(files).of(k3s);

/** A known value itself, or else its state. */
export const shown = (value) => (value.state === 'known' ? value.value : value.state);

/** The findings of the k3s rules, each as `rule level`. */
export const faultsIn = (files) =>
  lint(files)
    .filter(({ ruleId }) => ruleId.startsWith('k3s/'))
    .map(({ ruleId, level }) => `${ruleId.slice('k3s/'.length)} ${level}`);
