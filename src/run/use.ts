import { RULES } from '../../rules/index.js';
import type { Event } from '../artifacts/event.js';
import { spansOf, type Finding } from '../engine/finding.js';
import { clusters } from '../installers/index.js';
import type { Cluster } from '../link/cluster.js';
import type { Model } from '../link/model.js';
import type { SourceFile } from '../text/source-file.js';
import type { Span } from '../text/span.js';
import { isDeadTaskFile } from '../topics/files/dead-tasks.js';
import { usedFiles } from '../topics/files/install-files.js';
import { isOfOtherRole } from '../topics/files/other-roles.js';
import { getOrCreate, groupBy } from '../values/collections.js';
import type { Selection } from './selection.js';

const PROSE = /\.(md|mdx|markdown|txt)$|(^|\/)[a-z][\w-]*$/i;

/** Far fewer than `isSetAside` names: that only chooses between candidates, and this takes an error away. */
const ASIDE = /^(docs?|tests?)\//i;

const HOLD_ON_ANY_BRANCH = new Set(RULES.flatMap(({ id, holdsOnAnyBranch }) => (holdsOnAnyBranch ? id : [])));

/** The files of the top folders for documents and tests that nothing outside them uses, apart from inventories. */
function filesAside({ artifacts: { entries, uses, inventories } }: Model): string[] {
  const used = new Set([
    ...uses.flatMap(({ entry, paths }) => (ASIDE.test(entry) ? [] : [...paths])),
    ...inventories.flatMap(({ sources, varsFiles }) => [...sources, ...varsFiles]).map(({ at }) => at.file.path),
  ]);
  return entries.map(({ text }) => text.at.file.path).filter((path) => ASIDE.test(path) && !used.has(path));
}

/** Which files and steps take no part in an install. What is found there is worth knowing, and fails no run. */
export class Use {
  readonly #idle: ReadonlySet<string>;
  readonly #isDead: (path: string) => boolean;
  readonly #steps: ReadonlyMap<SourceFile, readonly Event[]>;

  constructor(model: Model, selection: Selection) {
    const { events, entries } = model.artifacts;
    this.#steps = groupBy(
      events.filter(({ kind }) => kind !== 'opaque'),
      ({ at }) => at.file,
    );
    const all = model.of(clusters);
    const real = all.filter(({ placement, isUnused }) => !placement.flow.isolated && !isUnused);
    const pathsOf = (some: readonly Cluster[]): string[] =>
      some.flatMap((cluster) => [cluster, ...cluster.parts]).map(({ at }) => at.file.path);
    const inUse = new Set([...pathsOf(real), ...model.of(usedFiles)]);
    const isProse = (file: SourceFile): boolean =>
      PROSE.test(file.path) &&
      (file.path.includes('.m') || (this.#steps.get(file)?.every(({ placement }) => placement.flow.isolated) ?? false));
    // Where no file starts a node, the commands in a guide are how the configs get used.
    const starts = real
      .flatMap(({ nodes }) => nodes)
      .filter(({ at }) => this.#stepsAt(at).some(({ kind }) => kind === 'command'));
    const isScripted = starts.length > 0;
    const aside = starts.some(({ placement }) => !ASIDE.test(placement.flow.entry.path)) ? filesAside(model) : [];
    const idle = [
      ...entries
        .filter(({ text, placement }) => placement.flow.isolated || (isScripted && isProse(text.at.file)))
        .map(({ text }) => text.at.file.path),
      ...all
        .filter(({ isUnused, at, placement }) => isUnused && placement.flow.entry === at.file)
        .map(({ at }) => at.file.path),
    ];
    // Where they are all that there is, they are the install.
    const hasInstall = pathsOf(real).some((path) => selection.includes(path));
    // It takes a search of all files, so it is asked only of those with a finding.
    const dead = new Map<string, boolean>();
    this.#isDead = (path): boolean =>
      hasInstall &&
      selection.scopeOf(path) !== path &&
      getOrCreate(dead, path, () => isDeadTaskFile(model, path) || isOfOtherRole(model, path));
    const unused = hasInstall ? [...idle.filter((path) => !inUse.has(path)), ...aside] : [];
    this.#idle = new Set(unused.filter((path) => selection.scopeOf(path) !== path));
  }

  /** Prose, a sample, a config that nothing installs from, tasks that nothing includes, or a role for other machines. */
  isIdle(path: string): boolean {
    return this.#idle.has(path) || this.#isDead(path);
  }

  levelled(finding: Finding): Finding {
    return this.isIdle(finding.at.file.path) ||
      (!HOLD_ON_ANY_BRANCH.has(finding.ruleId) && this.#isSwitchedOff(finding))
      ? { ...finding, level: 'info' }
      : finding;
  }

  #stepsAt({ file, start, end }: Span): Event[] {
    return this.#steps.get(file)?.filter(({ at }) => at.start < end && start < at.end) ?? [];
  }

  #isSwitchedOff(finding: Finding): boolean {
    const steps = spansOf(finding).flatMap((span) => this.#stepsAt(span));
    return steps.length > 0 && steps.every(({ placement }) => placement.flow.isSwitchedOff);
  }
}
