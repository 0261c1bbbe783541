import type { OnFailure } from '../../artifacts/event.js';
import type { Syntax } from '../../syntax/shell/index.js';
import type { Shell } from './shell.js';

const GIVES_UP = /^(exit|return|die|fail|fatal|abort|err)/;

/** Runs a command whose status is not that of its script, since more follows. Only `set -e` makes its failure count. */
export function inPassing<T>({ unwrapper: { record } }: Shell, work: () => T): T {
  return record.onFailure === 'stops' ? record.failing('unnoticed', work) : work();
}

/** A redirection within a group is that of one command, and not the group's. */
function hidesErrors({ source }: Shell, node: Syntax.PipelineNode): boolean {
  return (node.type === 'Pipeline' ? node.commands : [node])
    .flatMap((stage) => ('redirects' in stage ? stage.redirects : []))
    .some(({ pos, end }) => /^2> *(\/dev\/null|&-)/.test(source.value.slice(pos, end)));
}

/** Runs a pipeline. All its stages count alike, since one that fails starves the next. */
export function asPipeline<T>(shell: Shell, node: Syntax.PipelineNode, work: () => T): T {
  const { record } = shell.unwrapper;
  if (record.onFailure !== 'unnoticed') return work();
  if (shell.options.has('errexit')) return record.failing('stops', work);
  return hidesErrors(shell, node) ? record.failing('expected', work) : work();
}

/** `set -e` does not heed a command before `&&`. What `set` itself does there lasts. */
export function withoutErrexit<T>({ options }: Shell, node: Syntax.PipelineNode, work: () => T): T {
  if (node.type === 'Command' && node.name?.text === 'set') return work();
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
