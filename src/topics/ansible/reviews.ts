import { isInTestFolder } from '../../artifacts/folders.js';
import type { PlayFault, PlayFaultKind, Review } from '../../artifacts/review.js';
import { holds } from '../../data/lifetime.js';
import type { Model, Reader } from '../../link/model.js';
import { uniqueBy } from '../../values/collections.js';
import { buildingFlows } from '../shell/scope.js';
import { faultsOfOwnRun, withUnlikelyAsAdvice } from './likelihood.js';
import { pinnedRanges } from './pins.js';

/** A sample is not meant to run as it is. */
export function buildingReviews(model: Model): readonly Review[] {
  return model.artifacts.reviews.filter(
    ({ placement: { flow } }) => !flow.isolated && model.of(buildingFlows).has(flow),
  );
}

const MAX_ODD_NAMES = 2;

function allPlayFaults(model: Model): readonly PlayFault[] {
  const reviews = uniqueBy(model.of(buildingReviews), (review) => review.inputs ?? review);
  const all = reviews.flatMap((review) => faultsOfOwnRun(review, model));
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
  return uniqueBy(withUnlikelyAsAdvice(faults, model), (fault) =>
    /^(removed-feature|undefined-variable|constant-condition)$/.test(fault.kind)
      ? `${fault.at.file.path} ${fault.message}`
      : fault,
  );
}

export function playFaults(kind: PlayFaultKind): Reader<readonly PlayFault[]> {
  return (model) => model.of(allPlayFaults).filter((fault) => fault.kind === kind);
}
