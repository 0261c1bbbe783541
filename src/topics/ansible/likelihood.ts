import { roleFolderOf } from '../../artifacts/folders.js';
import { CLUSTER_WORD, OF_A_CLUSTER } from '../../artifacts/names.js';
import type { PlayFault, Review } from '../../artifacts/review.js';
import { clusters } from '../../installers/index.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, isInside } from '../../text/paths.js';
import { groupBy } from '../../values/collections.js';

/** Nobody lets more files than this lack a name or a file. Something that we do not see provides them. */
const FEW_FILES = 8;
/** With more roles than this side by side, a playbook sets up other services too. */
const FEW_ROLES = 15;
const FOR_EVERY_MACHINE =
  /common|base|pre|init|setup|bootstrap|system|node|host|network|firewall|user|ssh|packages|\bos\b/i;
/** What a task finds depends on the playbook that runs it. */
const DEPENDS_ON_PLAYBOOK = /^(missing-file|undefined-variable|unknown-handler)$/;

/** The entries that set nodes up, and the files that they take in. */
function filesOfNodeRuns(model: Model): ReadonlySet<string> {
  const entries = new Set(
    model
      .of(clusters)
      .flatMap(({ nodes }) => nodes.map(({ placement: { flow } }) => (flow.isolated ? '' : flow.entry.path))),
  );
  return new Set(model.artifacts.uses.flatMap(({ entry, paths }) => (entries.has(entry) ? [entry, ...paths] : [])));
}

/** A role that the install runs is judged as it runs there, and not as a playbook on the side calls it. */
export function faultsOfOwnRun(review: Review, model: Model): readonly PlayFault[] {
  const isOfNodeRun = (path: string): boolean => model.of(filesOfNodeRuns).has(path);
  return review
    .faults()
    .filter(
      ({ kind, at }) =>
        !DEPENDS_ON_PLAYBOOK.test(kind) || !isOfNodeRun(at.file.path) || isOfNodeRun(review.placement.flow.entry.path),
    );
}

function isForOtherService(role: string, { repository, artifacts }: Model): boolean {
  return (
    repository.children(folderOf(role)).length > FEW_ROLES &&
    !FOR_EVERY_MACHINE.test(baseName(role)) &&
    !CLUSTER_WORD.test(baseName(role)) &&
    !artifacts.entries.some(({ path = '', text }) => isInside(path, `${role}/tasks`) && OF_A_CLUSTER.test(text.value))
  );
}

/** Whether its role makes it unlikely that the install suffers. Many people run one that has a licence of its own. */
function isExcusedByRole({ kind, at, isDoubtful }: PlayFault, model: Model): boolean {
  const role = roleFolderOf(at.file.path);
  if (role === undefined || !(isDoubtful === true || kind === 'undefined-variable')) return false;
  return (
    model.repository.children(role).some((path) => /\/LICEN[CS]E[^/]*$/.test(path)) || isForOtherService(role, model)
  );
}

/** What a newer Ansible has removed is in any number of files, and in published roles too. */
export function withUnlikelyAsAdvice(faults: readonly PlayFault[], model: Model): PlayFault[] {
  return [...groupBy(faults, ({ kind }) => kind).values()].flatMap((alike) => {
    const lacks = alike.filter(
      ({ kind, isHarmless, since }) => DEPENDS_ON_PLAYBOOK.test(kind) && !isHarmless && !since,
    );
    const files = new Set(lacks.map(({ at }) => at.file));
    return alike.map((fault) =>
      fault.since === undefined && (files.size > FEW_FILES || isExcusedByRole(fault, model))
        ? { ...fault, isHarmless: true }
        : fault,
    );
  });
}
