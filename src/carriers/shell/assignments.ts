import type { Variable } from '../../artifacts/command.js';
import { inherited } from '../../artifacts/inherited.js';
import type { Syntax } from '../../syntax/shell/index.js';
import { Text } from '../../text/text.js';
import { integerFrom } from './arithmetic.js';
import type { Binding } from './bindings.js';
import { noteCapturedMessage } from './captured-messages.js';
import { assuming } from './conditions.js';
import { expandValue, expandWords } from './expand.js';
import { mayBeMany } from './parameters.js';
import { noteEscapedQuote } from './quoting.js';
import type { Shell } from './shell.js';

type Contents = Pick<Binding, 'items' | 'keys'>;

function nameOf(shell: Shell, { pos, name }: Syntax.Assignment): Text {
  return shell.textOf({ pos, end: pos + name.length });
}

/** An assignment before a command. */
export function prefixOf(shell: Shell, node: Syntax.Assignment): Variable {
  noteEscapedQuote(shell, node);
  const name = nameOf(shell, node);
  return { name, value: node.append ? shell.unknown(name, 'computed at run time') : expandValue(shell, node.value) };
}

/** Expands an assignment, and gives the work of making it. */
function prepareAssignment(shell: Shell, node: Syntax.Assignment, isDeclaredAnew = false): () => void {
  const name = nameOf(shell, node);
  noteEscapedQuote(shell, node);
  noteCapturedMessage(shell, node);
  const { value, defaults } = assuming(shell, () => contentsAfter(shell, name, node, isDeclaredAnew));
  return () => {
    if (value) shell.assign(name, { ...value, assumed: defaults !== undefined });
    else shell.forget(name, 'computed at run time');
  };
}

export function runAssignment(shell: Shell, node: Syntax.Assignment): void {
  prepareAssignment(shell, node)();
}

function contentsAfter(
  shell: Shell,
  name: Text,
  { value, append, index }: Syntax.Assignment,
  isDeclaredAnew: boolean,
): Contents | undefined {
  const earlier = isDeclaredAnew ? { items: [], keys: undefined } : shell.lookUp(name.value);
  if (value.type === 'ArrayValue' || index) shell.arrays.add(name.value);
  if (value.type === 'ArrayValue') {
    if (value.elements.some(({ text }) => text.startsWith('[')))
      return append ? undefined : keyedItems(shell, value.elements);
    const unset = shell.state.rest === 'unseen' ? [inherited(name.value, name)] : [];
    return { items: [...(append ? (earlier?.items ?? unset) : []), ...expandWords(shell, value.elements)] };
  }
  const text = expandValue(shell, value);
  if (index && append) return undefined;
  if (index) return withItem(shell, shell.lookUp(name.value) ?? { items: [] }, expandValue(shell, index), text);
  if (!append) return withValue(shell, name, earlier, text);
  if (earlier?.keys) return undefined;
  const [first, ...others] = earlier?.items ?? [inherited(name.value, name)];
  return { items: [first ? Text.concat([first, text]) : text, ...others] };
}

/** Only the first item of an array changes, and an array of unknown length stays one. */
function withValue(shell: Shell, name: Text, earlier: Contents | undefined, value: Text): Contents | undefined {
  const { items = [], keys } = earlier ?? {};
  if (keys || (shell.arrays.has(name.value) && items.slice(0, 1).some(mayBeMany))) return undefined;
  return { items: [value, ...items.slice(1)] };
}

/** What `name=value` does, for a builtin that is given the name. */
export function assignValue(shell: Shell, name: Text, value: Text): void {
  const contents = withValue(shell, name, shell.lookUp(name.value), value);
  if (contents) shell.assign(name, contents);
  else shell.forget(name, 'computed at run time');
}

function keyedItems(shell: Shell, elements: readonly Syntax.Word[]): Contents | undefined {
  const entries = elements.map(
    (element) => expandValue(shell, element).match(/^\[([^\]\uE000]+)\]=([^]*)$/)?.groups ?? [],
  );
  const items = entries.flatMap(([, , item]) => item ?? []);
  return items.length === elements.length ? { items, keys: entries.map(([, key]) => key?.value ?? '') } : undefined;
}

function withItem(shell: Shell, { items, keys }: Contents, index: Text, item: Text): Contents | undefined {
  if (index.hasHoles || (!keys && items.some(mayBeMany))) return undefined;
  if (keys && !keys.includes(index.value)) return { items: [...items, item], keys: [...keys, index.value] };
  const position = keys ? keys.indexOf(index.value) : integerFrom(shell, index.value);
  if (position === undefined || position < 0 || position > items.length) return undefined;
  return { items: items.toSpliced(position, 1, item), keys };
}

export const DECLARATIONS: ReadonlySet<string> = new Set(['export', 'local', 'declare', 'typeset', 'readonly']);

/** `export`, `local`, `declare` and their kin. */
export function runDeclaration(shell: Shell, program: string, args: readonly Syntax.CommandArgument[]): void {
  const optionsWith = (sign: string): string =>
    args.flatMap(({ text }) => (text.startsWith(sign) ? [text] : [])).join('');
  const options = optionsWith('-');
  if (/[fFp]/.test(options)) return;
  const frame = ['export', 'readonly'].includes(program) || options.includes('g') ? undefined : shell.frames.at(-1);
  const exports =
    program === 'export'
      ? !options.includes('n')
      : optionsWith('+').includes('x')
        ? false
        : options.includes('x') || undefined;
  const isUnderstood = (program === 'export' ? /^[-n]*$/ : /^[-aAgrx]*$/).test(options);
  // The shell expands every word before it assigns any.
  const declared = args.flatMap((arg): Declared[] => {
    if (arg.type === 'Assignment')
      return [{ name: nameOf(shell, arg), assign: prepareAssignment(shell, arg, frame?.has(arg.name) === false) }];
    return (/^[-+]/.test(arg.text) ? [] : expandWords(shell, [arg])).map((word) => declaredBy(shell, word));
  });
  for (const { name, assign } of declared) {
    const key = name.value;
    if (name.hasHoles) {
      shell.loadUnseen();
      continue;
    }
    const isNew = frame ? !frame.has(key) : !shell.lookUp(key)?.items.length;
    const hidesGlobal = options.includes('g') && shell.frames.some((hidden) => hidden.has(key));
    if (frame && isNew) frame.set(key, shell.state.variables.get(key));
    if (assign) assign();
    else if (isNew && options.includes('A')) shell.assign(name, { items: [], keys: [] });
    else if (isNew && (frame || options.includes('a'))) shell.assign(name, { items: [] });
    const binding = shell.lookUp(key) ?? { name, items: [inherited(key, name)] };
    if (exports !== undefined) shell.state.variables.set(key, withExport({ ...binding, exported: exports }, exports));
    if (program === 'readonly' || options.includes('r')) shell.readOnly.add(key);
    if (options.includes('n') && !isUnderstood) untrackTarget(shell, name, assign && binding.items[0]);
    if (!isUnderstood || hidesGlobal) shell.untrack(name);
  }
}

interface Declared {
  readonly name: Text;
  readonly assign: (() => void) | undefined;
}

/** A word that only its expansion makes an assignment. */
function declaredBy(shell: Shell, word: Text): Declared {
  const [target, value] = word.splitOnce('=');
  const name = target.match(/^\w+(?=[+[])/)?.whole ?? target;
  const assign = (given: Text) => (): void => {
    if (name !== target || given.value.startsWith('(') || shell.arrays.has(name.value))
      shell.forget(name, 'computed at run time');
    else shell.assign(name, { items: [given] });
  };
  return { name, assign: value && assign(value) };
}

/** What a name reference points at changes with it. */
function untrackTarget(shell: Shell, name: Text, target: Text | undefined): void {
  const named = target?.match(/^\w+(?=$|\[)/)?.whole;
  if (named) shell.untrack(named);
  // A function that nothing calls is given no names of this script.
  else if (!target || shell.untracked.has(name.value) || shell.state.args) shell.options.add('not understood');
}

function withExport(binding: Binding, exported: boolean): Binding {
  const arms = binding.arms?.map((arm) => ({ ...arm, binding: arm.binding && withExport(arm.binding, exported) }));
  return { ...binding, exported, arms };
}
