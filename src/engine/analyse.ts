import { RULES } from '../../rules/index.js';
import { unwrap, type Entry } from '../carriers/unwrap.js';
import type { Hints } from '../link/model.js';
import { Journal } from '../source/journal.js';
import type { Repository } from '../source/repository.js';
import type { Finding } from './finding.js';
import { checkPolicies, type Policy } from './policies.js';
import { Reading, VOCABULARY } from './reading.js';
import { runRules } from './run-rules.js';
import { noteUnreadFiles } from './unread-files.js';

export interface ModelOptions {
  /** Where to start reading. By default, every file. */
  readonly entries?: readonly Entry[] | undefined;
  /** Also takes apart the entries that mention nothing which a reader uses. */
  readonly exhaustive?: boolean | undefined;
  /** Takes the default of each prompt and each variable of the environment. No rule may see such a model. */
  readonly takesDefaults?: boolean | undefined;
  readonly journal?: Journal | undefined;
  readonly hints?: (Hints & { readonly policies?: readonly Policy[] }) | undefined;
  readonly base?: Reading['base'];
}

export interface Analysis {
  readonly model: Reading;
  readonly findings: readonly Finding[];
}

export function buildModel(repository: Repository, options: ModelOptions = {}): Reading {
  const journal = options.journal ?? new Journal();
  const entries = options.entries ?? repository.paths.map((path) => ({ path, isolated: false }));
  const artifacts = unwrap(
    repository,
    entries,
    VOCABULARY,
    journal,
    options.exhaustive,
    options.hints,
    options.takesDefaults,
  );
  return new Reading(repository, artifacts, journal, options.hints, options.base);
}

/** From files to findings, before config, comments and the baseline have their say. */
export function analyse(repository: Repository, options: ModelOptions = {}): Analysis {
  const model = buildModel(repository, options);
  const findings = [...runRules(model, RULES), ...checkPolicies(model, options.hints?.policies ?? [])];
  noteUnreadFiles(model, findings);
  return { model, findings };
}
