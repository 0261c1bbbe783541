import type { Journal } from '../source/journal.js';
import type { Span } from '../text/span.js';

/** The variables that are being worked out, each for the one before it. */
export class VariableChain {
  readonly #links: { name: string; at: Span }[] = [];

  constructor(private readonly journal: Journal | undefined) {}

  get length(): number {
    return this.#links.length;
  }

  follow<T>(name: string, at: Span, work: () => T): T {
    this.#links.push({ name, at });
    try {
      return work();
    } finally {
      this.#links.pop();
    }
  }

  /** Gives a notice if the name leads back into the chain. `x: "{{ x | default(1) }}"` is an idiom, and gets none. */
  noteCycle(name: string): void {
    const link = this.#links.slice(0, -1).find((earlier) => earlier.name === name);
    if (link) this.journal?.notice(link.at.file.path, 'variables refer to each other in a cycle, so they are unknown');
  }
}
