import type { Span } from '../text/span.js';
import type { Text } from '../text/text.js';
import { didYouMean, nearMissOf } from '../text/wording.js';
import type { OnFailure } from './event.js';
import type { Placed } from './placement.js';

/** A place where a step does not do what was typed. A `Text` there also shows where its value is used. */
export interface Mistake<At extends Span | Text = Span> {
  readonly at: At;
  readonly message: string;
  readonly related?: { readonly at: Span; readonly message: string } | undefined;
  /** The file that runs this step and the related one, where their order is at fault. */
  readonly orderedAt?: Span | undefined;
  /** Why it is only probable. */
  readonly guess?: string | undefined;
  /** Nothing shows that the install suffers from it, so it is only advice. */
  readonly isMinor?: boolean | undefined;
  /** That of its step. Where it is not given, the steps at its place tell. */
  readonly onFailure?: OnFailure | undefined;
}

/** A word that is nearly one of the known ones. `lead` starts the message, as in "Vagrant has no setting". */
export function nearMiss(word: Text | undefined, known: readonly string[], lead: string): Mistake[] {
  const meant = word && !word.hasHoles ? nearMissOf(word.value, known) : undefined;
  return word && meant !== undefined ? [{ at: word.at, message: `${lead} \`${word.value}\`${didYouMean(meant)}` }] : [];
}

/** A mistake that shows only while a step is taken apart. Readers decide whether it concerns a cluster. */
export interface Slip extends Mistake, Placed {
  readonly kind:
    | 'missing argument'
    | 'early expansion'
    | 'quoted expansion'
    | 'escaped quote'
    | 'captured message'
    | 'no execute bit'
    | 'bash only'
    | 'emptied input'
    | 'missing upload'
    | 'broken test'
    | 'open here-document'
    | 'sed syntax'
    | 'sed without match'
    | 'template variable'
    | 'mistyped'
    | 'clash'
    | 'other program'
    | 'shell syntax'
    | 'user data';
  /** Its text calls an installer, though the slip may keep that from being run. */
  readonly isOfInstall?: boolean | undefined;
  /** What the reader has to look for, such as a file's name. */
  readonly subject?: string | undefined;
}

/** A place that works in some run, so that it is no slip in the others: an optional argument, a general `sed`. */
export interface Clearance extends Placed {
  readonly kind: 'cleared';
}

/** A shell expands a variable that it has not set. */
export interface UnsetRead extends Placed {
  readonly name: string;
  /** The script and the files that it sources. */
  readonly scripts: readonly Text[];
  /** The shell starts with no variables but those of a login. */
  readonly isClosed: boolean;
  /** It may have loaded variables from a place that is not in the repository. */
  readonly isLoaded: boolean;
  readonly setLater: Span | undefined;
  /** Where the shell that started this one sets it. */
  readonly setOutside: Span | undefined;
}
