import { siteOf } from '../../artifacts/folders.js';
import { layouts } from '../../installers/layouts.js';
import type { Cluster } from '../../link/cluster.js';
import type { Model } from '../../link/model.js';
import { isInside } from '../../text/paths.js';
import type { Span } from '../../text/span.js';

/** Whether a place lies in the folder of another cluster in use, and so says nothing of this one. */
export function isOfOtherCluster(model: Model, { file }: Span, { at, placement }: Cluster): boolean {
  return model.of(layouts).some(({ cluster, variants, spares, additions, isAside }) => {
    const site = siteOf(cluster);
    return (
      !isAside &&
      isInside(file.path, site) &&
      ![at.file, placement.flow.entry].some(({ path }) => isInside(path, site)) &&
      ![...variants, ...spares, ...additions].some((part) => part.at.file === at.file)
    );
  });
}
