import { inspect } from '../../src/report/inspect/view.js';
import { modelOf } from './lint.js';

export const inspected = (files) => inspect([{ model: modelOf(files), selection: { includes: () => true } }]);

export const clustersOf = (files) => inspected(files).clusters.filter((one) => !one.isExcerpt);

/** Each cluster's nodes, as `name role address`. */
export const nodesOf = (files) =>
  clustersOf(files).map(({ nodes }) =>
    nodes
      .map(({ name, role, nodeAddresses }) =>
        [name.value ?? '?', role, nodeAddresses.find(({ state }) => state === 'known')?.value].join(' ').trim(),
      )
      .join(', '),
  );
