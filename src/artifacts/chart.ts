import type { Span } from '../text/span.js';
import type { Text } from '../text/text.js';
import type { Data } from '../values/data.js';
import type { Placement } from './placement.js';

/** A Helm chart that is installed with some values: by `helm`, a HelmChart, a HelmRelease, an Application or a task. */
export interface ChartRelease {
  readonly at: Span;
  readonly placement: Placement;
  /** The chart's own name, without its repository. */
  readonly chart: string;
  readonly version: Text | undefined;
  /** All sources of values merged. Its mappings are `open` if one of them cannot be read. */
  readonly values: Data;
}
