import type { Text } from '../../text/text.js';
import type { Operand } from './operand.js';
import type { JinjaScope } from './scope.js';
import type { Place } from './tree.js';
import { unknownAt } from './unknown.js';

/** What all the frames of one rendering share. */
export interface Rendering {
  readonly scope: JinjaScope;
  /** Renders another template, for `lookup('template')`. */
  renderFile(template: Text, frame: Frame): Text;
  steps: number;
}

/** The variables that a template sets itself. A loop's pass and an undecided arm each have a frame of their own. */
export class Frame {
  readonly #locals = new Map<string, Operand>();

  constructor(
    readonly rendering: Rendering,
    private readonly parent?: Frame,
    /** Its statements may not run at all, so what they change outside it becomes unknown. */
    private readonly isUndecided = false,
  ) {}

  child(isUndecided = false): Frame {
    return new Frame(this.rendering, this, isUndecided);
  }

  get(name: string): Operand | undefined {
    return this.#locals.get(name) ?? this.parent?.get(name);
  }

  set(name: string, value: Operand): void {
    this.#locals.set(name, value);
  }

  /** Changes a value where it lives, as `append` and a namespace do. */
  mutate(name: string, value: Operand, place: Place): void {
    if (!this.parent || this.#locals.has(name)) this.set(name, value);
    else this.parent.mutate(name, this.isUndecided ? dependent(name, place) : value, place);
  }

  /** After an undecided arm, all that it set is unknown. */
  leakInto(outer: Frame, place: Place): void {
    for (const name of this.#locals.keys()) outer.set(name, dependent(name, place));
  }
}

function dependent(name: string, { at }: Place): Operand {
  return unknownAt({ at, written: name }, { reason: 'depends on a condition' });
}
