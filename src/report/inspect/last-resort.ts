import { mergeArtifacts, noArtifacts, type Artifacts } from '../../artifacts/artifacts.js';
import { NOTHING_GIVEN } from '../../artifacts/given.js';
import { CARRIERS } from '../../carriers/index.js';
import { commandOf } from '../../carriers/steps.js';
import { callsInNotes, unreachedCalls } from '../../carriers/unreached.js';
import { Workspace } from '../../carriers/workspace.js';
import { Reading, VOCABULARY } from '../../engine/reading.js';
import { layouts } from '../../installers/layouts.js';
import { PREPARATIONS, presumedRuns } from '../../installers/presumed-runs.js';
import { foundersOf } from '../../link/kinship.js';
import { Journal } from '../../source/journal.js';

/** Where no step is seen to start a cluster, the install commands that the files hold still show one. No rule sees them. */
export function withUnreachedCalls(model: Reading): Reading {
  const isStarted = model
    .of(layouts)
    .some(({ cluster, isAside }) => !isAside && (cluster.installer.listsAllNodes ?? foundersOf(cluster).length > 0));
  if (isStarted) return model;
  const { repository, artifacts, journal, hints } = model;
  const workspace = new Workspace(repository, [], CARRIERS, VOCABULARY, new Journal(), new Set(), NOTHING_GIVEN);
  const calls = unreachedCalls(artifacts, workspace);
  const isUntold = calls.length === 0 && model.of(layouts).every(({ cluster }) => foundersOf(cluster).length === 0);
  const asArtifacts = (runs: ReturnType<typeof presumedRuns>): Artifacts[] =>
    runs.length === 0
      ? []
      : [{ ...noArtifacts(), commands: runs.map(({ words, at, placement }) => commandOf(words, at, placement)) }];
  const rungs = [
    () => asArtifacts(presumedRuns(model)),
    () => callsInNotes(workspace).filter(({ commands }) => commands.length > 0),
    () => (model.of(layouts).length === 0 ? asArtifacts(presumedRuns(model, PREPARATIONS)) : []),
  ];
  const found = isUntold ? rungs.reduce<Artifacts[]>((told, rung) => (told.length > 0 ? told : rung()), []) : calls;
  return found.length === 0 ? model : new Reading(repository, mergeArtifacts([artifacts, ...found]), journal, hints);
}
