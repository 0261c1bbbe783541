import { asUser, guardedBy } from '../../artifacts/placement.js';
import type { Syntax } from '../../syntax/shell/index.js';
import type { Text } from '../../text/text.js';
import { areExclusive, hostChoiceOf, isImplied } from '../../values/guard.js';
import { capture } from '../commands/streams.js';
import type { Binding } from './bindings.js';
import { branch, rejoining } from './branch.js';
import { bodyOf } from './changes.js';
import { onceForEqualInputs } from './repeats.js';
import type { Shell, ShellFunction } from './shell.js';
import { runNode } from './statements.js';
import { actionAt, newDoubt, type Status } from './status.js';

export function defineFunction(shell: Shell, { name: { value: name }, body }: Syntax.Function): void {
  const {
    source,
    placement: { guards },
  } = shell;
  const earlier = shell.functions.get(name);
  const otherwise = earlier && !isImplied(guards, earlier.guards) ? earlier : undefined;
  shell.functions = new Map(shell.functions).set(name, { name, body, source, guards, otherwise, isCalled: false });
}

/** Where conditions leave several definitions, each is called in an arm of its own. */
export function callDefined(shell: Shell, callee: ShellFunction, args: readonly Text[], written: Text): Status {
  const { guards, otherwise } = callee;
  if (!otherwise || isImplied(guards, shell.placement.guards)) {
    callee.isCalled = true;
    return onceForEqualInputs(shell, callee, args, written, () => callFunction(shell, callee, args, written));
  }
  if (areExclusive(guards, shell.placement.guards)) return callDefined(shell, otherwise, args, written);
  const { yes, no } = newDoubt(shell, written);
  branch(shell, written, [
    { guards: [...guards, ...yes.guards], run: () => callFunction(shell, callee, args, written) },
    { guards: no.guards, run: () => callDefined(shell, otherwise, args, written) },
  ]);
  return actionAt(shell, written);
}

function callFunction(shell: Shell, callee: ShellFunction, args: readonly Text[] | undefined, written: Text): Status {
  const caller = { args: shell.state.args, argsSymbol: shell.state.argsSymbol };
  const hidden = new Map<string, Binding | undefined>();
  let status: Status = actionAt(shell, written);
  // Recursive helpers are common, and worth a notice only where they run an installer.
  const body = callee.source.value.slice(callee.body.pos, callee.body.end);
  if (shell.progress.isRunning(callee) && !shell.unwrapper.workspace.vocabulary.callsInstaller(body)) return status;
  callee.isCalled = true;
  Object.assign(shell.state, { args, argsSymbol: shell.progress.uniqueName(written.at) });
  shell.frames.push(hidden);
  shell.callees.push(callee);
  const returnsEarly = rejoining(shell, written, ['return'], () => {
    shell.progress.enter(callee, `the function ${callee.name}`, written.at, () => {
      shell.unwrapper.nested(written.at, () => {
        status = shell.withSource(callee.source, () => runNode(shell, callee.body));
      });
    });
  });
  shell.frames.pop();
  shell.callees.pop();
  for (const [name, binding] of hidden) {
    shell.restore(name, binding);
    shell.readOnly.delete(name);
  }
  Object.assign(shell.state, caller);
  if (!returnsEarly) return status;
  return /^(is|has)[_A-Z]/.test(callee.name)
    ? newDoubt(shell, written, hostChoiceOf(callee.name))
    : actionAt(shell, written);
}

/** A template has a call of it, in an arm that was not taken for this machine. */
function isCalledInOtherRendering({ name, source, body }: ShellFunction): boolean {
  const hasCall = (text: string): boolean => text.split('\n').some((line) => line.trim() === name);
  const { content } = source.slice(body.pos, body.end).at.file;
  return /%\{|\{%/.test(content) && hasCall(content) && !hasCall(source.value);
}

/**
 * Reads each function that was never called once, for whoever calls it by hand. Those of a sourced library are for
 * its other users, unless this script calls functions by a name that we cannot tell.
 */
export function readUncalledFunctions(shell: Shell): void {
  const own = [...shell.functions.values()].filter(
    ({ source, isCalled }) => !isCalled && (source === shell.script.text || shell.callsUnknown),
  );
  const named = new Set(own.flatMap((callee) => bodyOf(callee).words));
  const hasCaller = ({ name }: ShellFunction): boolean => named.has(name);
  const condition = `the function called in ${shell.progress.uniqueName(shell.script.text.at)}`;
  const { slips } = shell.unwrapper.found;
  const earlier = slips.length;
  for (const [arm, callee] of [...own.filter((other) => !hasCaller(other)), ...own.filter(hasCaller)].entries()) {
    if (callee.isCalled || isCalledInOtherRendering(callee)) continue;
    if (!shell.progress.isFirstReading(bodyOf(callee).text.at, shell.script.placement.machine)) continue;
    shell.inSubshell(() => {
      shell.state.left = undefined;
      // Whoever calls it by hand need not be the user who runs the script.
      shell.state.placement = guardedBy(asUser(shell.script.placement, undefined), {
        condition,
        arm,
        selectsHost: hostChoiceOf(callee.name),
      });
      // Its caller would have filled in the blanks first.
      for (const { name, items } of shell.state.variables.values()) {
        if (items.every((item) => item.length === 0)) shell.forget(name, 'set by the caller');
      }
      const written = bodyOf(callee).text;
      capture(shell.unwrapper, () => callFunction(shell, callee, undefined, written));
    });
  }
  // A slip in a function that nothing calls breaks nothing.
  const unsure = slips.splice(earlier).filter(({ kind }) => kind === 'cleared' || shell.callsUnknown);
  for (const slip of unsure)
    slips.push(slip.kind === 'cleared' ? slip : { ...slip, guess: 'the function may never be called' });
}
