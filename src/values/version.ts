import type { Text } from '../text/text.js';
import { convert, describeOrigin, unknown, valueOf, type Known, type Value } from './value.js';

export type Version = readonly [major: number, minor: number, patch: number];

/** Both ends count. A part of `max` is Infinity where the range is open. */
export interface VersionRange {
  readonly min: Version;
  readonly max: Version;
}

/** Whether a statement holds for every version of a range, for none, or for only some. */
export type Extent = 'always' | 'never' | 'sometimes';

export const ANY_VERSION: VersionRange = { min: [0, 0, 0], max: [Infinity, Infinity, Infinity] };

/** `v1.30.2+k3s1` and `1.30.2-1.1` are one version; `1.30` and `1.30.*` are all its patches. */
export function parseVersion(text: string): VersionRange | undefined {
  const match = /^v?(\d+)\.(\d+)(?:\.(\d+|[*x]))?(?:[-+~_%*].*)?$/.exec(text);
  if (!match) return undefined;
  const [major, minor, patch] = [Number(match[1]), Number(match[2]), Number(match[3])];
  const hasPatch = !Number.isNaN(patch);
  return { min: [major, minor, hasPatch ? patch : 0], max: [major, minor, hasPatch ? patch : Infinity] };
}

/** The release that a tag names, where an install has one. */
export function pinnedVersion(tag: Text | undefined): Value<VersionRange> {
  return tag ? convert(valueOf(tag), parseVersion) : unknown('not pinned');
}

/** For versions that are written in our own source and tables. */
export function versions(first: string, last: string = first): VersionRange {
  const [from, to] = [parseVersion(first), parseVersion(last)];
  if (!from || !to) throw new Error(`not a version range: ${first} to ${last}`);
  return { min: from.min, max: to.max };
}

export function versionsFrom(first: string): VersionRange {
  return { min: versions(first).min, max: ANY_VERSION.max };
}

export function compareVersions(a: Version, b: Version): number {
  const index = a.findIndex((part, at) => part !== b[at]);
  return index === -1 ? 0 : (a[index] ?? 0) < (b[index] ?? 0) ? -1 : 1;
}

/** How much of `range` lies in `wanted`. */
export function extentIn(range: VersionRange, wanted: VersionRange): Extent {
  if (compareVersions(range.max, wanted.min) < 0 || compareVersions(range.min, wanted.max) > 0) return 'never';
  const inside = compareVersions(range.min, wanted.min) >= 0 && compareVersions(range.max, wanted.max) <= 0;
  return inside ? 'always' : 'sometimes';
}

/** How much of `range` is `first` or later. */
export function since(range: VersionRange, first: string): Extent {
  return extentIn(range, versionsFrom(first));
}

/** An unknown version may be any. */
export function rangeOf(version: Value<VersionRange>): VersionRange {
  return version.state === 'known' ? version.value : ANY_VERSION;
}

/** The minor number, if the whole range has one. */
export function minorOf({ min, max }: VersionRange): number | undefined {
  return min[0] === max[0] && min[1] === max[1] ? min[1] : undefined;
}

export function formatVersion(range: VersionRange): string {
  const spell = (version: Version): string => version.filter(Number.isFinite).join('.');
  const { min, max } = range;
  if (compareVersions(min, max) === 0) return spell(min);
  const first = min[2] === 0 ? min.slice(0, 2).join('.') : spell(min);
  if (max[1] === Infinity) return first === '0.0' ? 'of any version' : `${first} or later`;
  if (first === '0.0') return `${spell(max)} or earlier`;
  return first === spell(max) ? first : `${first} to ${spell(max)}`;
}

/** For messages: "k3s 1.30.4 (install.sh:3)". */
export function describeVersion(product: string, version: Known<VersionRange>): string {
  return `${product} ${formatVersion(version.value)} (${describeOrigin(version)})`;
}

/** Whether a table that ends with the release `last` knows every release of the range. */
export function isUpTo(range: VersionRange, last: string): boolean {
  return compareVersions(range.max, versions(last).max) <= 0;
}
