import type { Span } from '../text/span.js';
import type { FileArtifact } from './file.js';
import type { Placed, Placement } from './placement.js';

export type PlayFaultKind =
  | 'undefined-variable'
  | 'recursive-variable'
  | 'unknown-handler'
  | 'unknown-group'
  | 'missing-file'
  | 'invalid-task'
  | 'invalid-config'
  | 'needs-shell'
  | 'template-syntax'
  | 'not-rendered'
  | 'decimal-mode'
  | 'removed-feature'
  | 'wrong-machine'
  | 'wrong-value'
  | 'constant-condition'
  | 'lost-step'
  | 'broken-edit';

/** Something in a playbook, a role or a template that Ansible refuses, or reads otherwise than it was meant. */
export interface PlayFault {
  readonly kind: PlayFaultKind;
  readonly at: Span;
  readonly message: string;
  /** Something that we cannot see may make it harmless. */
  readonly isDoubtful?: boolean | undefined;
  /** The task goes through and does something else. By default, that follows from the kind. */
  readonly isSilent?: boolean | undefined;
  /** Nothing shows that the install suffers from it, so it is advice. */
  readonly isHarmless?: boolean | undefined;
  /** The release of ansible-core from which it is a fault. */
  readonly since?: string;
  /** A name that is missing, which is a fault only if few others are. Many come from somewhere that we do not see. */
  readonly oddName?: string | undefined;
  readonly related?: readonly { readonly at: Span | undefined; readonly message: string }[] | undefined;
}

/** What the files call a play and its hosts. */
export interface Audience {
  /** Its pattern, or for `all` the name and groups of each host. */
  readonly hosts: readonly string[];
  readonly isForAll: boolean;
  /** The names of its file, of itself and of its roles. */
  readonly title: string;
}

/** A closer look at the runs of one playbook. It costs time, so it is taken only if they build a cluster. */
export interface Review {
  /** A script may run a playbook from many places. The runs with equal inputs have the same faults. */
  readonly inputs?: string | undefined;
  readonly placement: Placement;
  audiences(): readonly Audience[];
  /** The arguments of each task, wherever it runs or would run. Its keywords are read even where it does not. */
  tasks(): readonly Placed[];
  faults(): readonly PlayFault[];
  /** What its templates give on the branches that these runs do not take, with every variable unknown. */
  drafts(isWanted: (destination: string) => boolean): readonly FileArtifact[];
}
