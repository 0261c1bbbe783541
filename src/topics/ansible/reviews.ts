import { isInTestFolder } from '../../artifacts/folders.js';
import type { PlayFault, PlayFaultKind, Review } from '../../artifacts/review.js';
import { holds } from '../../data/lifetime.js';
import { coreRange } from '../../installers/kubespray/ansible-pins.js';
import type { Model, Reader } from '../../link/model.js';
import { uniqueBy } from '../../values/collections.js';
import type { VersionRange } from '../../values/version.js';
import { buildingFlows } from '../shell/scope.js';

/** A sample is not meant to run as it is. */
export function buildingReviews(model: Model): readonly Review[] {
  return model.artifacts.reviews.filter(
    ({ placement: { flow } }) => !flow.isolated && model.of(buildingFlows).has(flow),
  );
}

const MAY_PIN =
  /(^|\/)(requirements[^/]*\.(txt|in)|pyproject\.toml|Pipfile|(Docker|Container)file(\.[\w-]+)?|[^/]+\.[Dd]ockerfile|Makefile|Vagrantfile|[^/]+\.(md|sh)|[^/]*vars\.ya?ml)$/;
/** As pip takes it, or quoted after `=` as in a Pipfile. */
const REQUIREMENT = /\b(ansible(?:[-_]core|-base)?) *(?:= *["'])?([=<>~]=? ?\d[\d.*,=<>~ ]*)/gi;
/** A variable that a script hands to its package manager. */
const VERSION_VARIABLE = /^(?:export |ENV |ARG )?ansible_version *[:=] *["']?(2\.\d+(?:\.\d+)?)/gim;
/** A requirement whose release is a variable of a shell, a Dockerfile, make or Jinja, perhaps with a default. */
const THROUGH_VARIABLE = /\b(ansible(?:[-_]core|-base)?[=<~]=)["']?(?:\$[{(]?|\{\{ *)(\w+)(?::?-(\d[\d.]*))?/gi;

/** Puts the numbers that a file gives its variables into its requirements. */
function withReleases(content: string): string {
  return content.replace(THROUGH_VARIABLE, (whole, lead: string, name: string, fallback: string | undefined) => {
    const assignment = new RegExp(
      String.raw`^(?:[^#\n]*[ \t])?${name}(?: *[:?]?= *|:? +)["']?(?:\$\{\w+:?-)?(\d[\d.]*)`,
      'm',
    );
    const release = assignment.exec(content)?.[1] ?? fallback;
    return release === undefined ? whole : lead + release;
  });
}

/** The releases of ansible-core that the repository asks for, anywhere. */
function pinnedRanges({ repository }: Model): VersionRange[] {
  return repository.paths
    .filter((path) => MAY_PIN.test(path))
    .flatMap((path) => {
      const content = withReleases(repository.read(path)?.content ?? '');
      return [
        ...[...content.matchAll(REQUIREMENT)].map(([, name = '', specifier = '']) => coreRange(name, specifier)),
        ...[...content.matchAll(VERSION_VARIABLE)].map(([, version = '']) => coreRange('ansible', `==${version}`)),
      ];
    });
}

const MAX_ODD_NAMES = 2;

function allPlayFaults(model: Model): readonly PlayFault[] {
  const all = model.of(buildingReviews).flatMap((review) => review.faults());
  const oddNames = (kind: PlayFaultKind): number =>
    new Set(all.flatMap((fault) => (fault.kind === kind ? (fault.oddName ?? []) : []))).size;
  const isPinnedBefore = (since: string): boolean =>
    model.of(pinnedRanges).some((range) => holds({ since }, range) === 'never');
  const faults = all.filter(
    ({ kind, at, oddName, since }) =>
      !isInTestFolder(at.file.path) &&
      (oddName === undefined || oddNames(kind) <= MAX_ODD_NAMES) &&
      (since === undefined || !isPinnedBefore(since)),
  );
  // An old keyword, a missing name or a wrong test recurs in task after task, and is one fault.
  return uniqueBy(faults, (fault) =>
    /^(removed-feature|undefined-variable|constant-condition)$/.test(fault.kind)
      ? `${fault.at.file.path} ${fault.message}`
      : fault,
  );
}

export function playFaults(kind: PlayFaultKind): Reader<readonly PlayFault[]> {
  return (model) => model.of(allPlayFaults).filter((fault) => fault.kind === kind);
}
