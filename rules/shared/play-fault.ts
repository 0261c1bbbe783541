import type { RuleContext } from '../../src/engine/rule.js';
import type { PlayFault } from '../../src/subjects.js';

/** The check of every rule whose subjects are faults that the run of a playbook has shown. */
export function reportPlayFault(fault: PlayFault, { report }: RuleContext): void {
  const { at, message, related = [], isDoubtful, isHarmless } = fault;
  report({ at, message, related, ...(isHarmless ? { level: 'info' } : isDoubtful ? { level: 'warning' } : {}) });
}
