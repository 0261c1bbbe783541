import type { OnFailure } from '../../artifacts/event.js';
import type { Syntax } from '../../syntax/shell/index.js';
import type { Shell } from './shell.js';

const GIVES_UP = /^(exit|return|die|fail|fatal|abort|err)/;

/** Runs a command whose status is not that of its script, since more follows. Only `set -e` makes its failure count. */
export function inPassing<T>({ unwrapper: { record } }: Shell, work: () => T): T {
  return record.onFailure === 'stops' ? record.failing('unnoticed', work) : work();
}

/** Runs a pipeline. All its stages count alike, since one that fails starves the next. */
export function asPipeline<T>(shell: Shell, { pos, end }: Syntax.PipelineNode, work: () => T): T {
  const { record } = shell.unwrapper;
  if (record.onFailure !== 'unnoticed') return work();
  if (shell.options.has('errexit')) return record.failing('stops', work);
  return /2> *(\/dev\/null|&-)/.test(shell.source.value.slice(pos, end)) ? record.failing('expected', work) : work();
}

/** `set -e` does not heed a command before `&&`. */
export function withoutErrexit<T>({ options }: Shell, work: () => T): T {
  const wasOn = options.delete('errexit');
  const result = work();
  if (wasOn) options.add('errexit');
  return result;
}

function givesUp(node: Syntax.PipelineNode | Syntax.AndOr | Syntax.CompoundList | undefined): boolean {
  switch (node?.type) {
    case 'Command':
      return GIVES_UP.test(node.name?.text ?? '') && node.args[0]?.text !== '0';
    case 'BraceGroup':
      return givesUp(node.body);
    case 'CompoundList':
      return givesUp(node.commands.at(-1)?.command);
    case 'AndOr':
      return givesUp(node.commands.at(-1));
    default:
      return false;
  }
}

/** Runs commands whose status is tested. A test within a test is no surer than the outer one. */
export function asTest<T>({ unwrapper: { record } }: Shell, onFailure: OnFailure, work: () => T): T {
  return record.onFailure === 'expected' ? work() : record.failing(onFailure, work);
}

export function isNegated({ commands }: Syntax.CompoundList): boolean {
  const last = commands.at(-1)?.command;
  return last?.type === 'Pipeline' && last.prefixes.some(({ type }) => type === 'Negation');
}

/** What comes of a failure that leads to this arm. */
export function handledBy(arm: Syntax.PipelineNode | Syntax.CompoundList | undefined): OnFailure {
  return givesUp(arm) ? 'stops' : 'expected';
}
