import { CLUSTER_WORD, KUBERNETES_NAME, NODE_WORK } from '../../artifacts/names.js';
import type { Audience } from '../../artifacts/review.js';
import { clusters } from '../../installers/index.js';
import type { Model } from '../../link/model.js';
import { anyOf } from '../../text/patterns.js';
import type { SourceFile } from '../../text/source-file.js';

/** A playbook for hosts that are called like this is a part of the install. */
export const NODE_NAME = anyOf(
  [CLUSTER_WORD, /rke\b|control.?ler|\b(agent|server|node|slave|minion|cluster)s?\b/],
  'i',
);

const NODE_TITLE = anyOf([CLUSTER_WORD, /(?<![a-z])(node|prereq\w*)s?(?![a-z])/], 'i');

function isForNodes({ hosts, isForAll, title }: Audience): boolean {
  return (
    hosts.every((name) => NODE_NAME.test(name)) ||
    NODE_WORK.test(title) ||
    /(?<![a-z])cni(?![a-z])/i.test(title) ||
    (isForAll && NODE_TITLE.test(title))
  );
}

/** It builds a cluster, or its title or its paths say that it is meant to. */
export function isAboutCluster(model: Model): boolean {
  const { artifacts, repository } = model;
  if (model.of(clusters).length > 0) return true;
  const readme = (repository.read('README.md') ?? repository.read('readme.md'))?.content.trimStart() ?? '';
  // Badges or a note may stand above the heading.
  const title = `${readme.split('\n', 1)[0] ?? ''} ${/^# .*/m.exec(readme.slice(0, 1000))?.[0] ?? ''}`;
  return (
    KUBERNETES_NAME.test(title) ||
    artifacts.entries.some(({ path = '' }) => /(roles|_vars)\/[^/]*(k3s|kube(adm|let)|rke2)/.test(path))
  );
}

/** The entry files with a play for the machines of a cluster, whatever its steps are. */
export function nodePlaybooks(model: Model): ReadonlySet<SourceFile> {
  const real = model.artifacts.reviews.filter(({ placement }) => !placement.flow.isolated && model.of(isAboutCluster));
  return new Set(real.flatMap((review) => (review.audiences().some(isForNodes) ? review.placement.flow.entry : [])));
}
