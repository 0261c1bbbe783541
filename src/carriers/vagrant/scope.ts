import type { Routine } from '../../syntax/ruby/tree.js';
import type { Text } from '../../text/text.js';
import type { Data } from '../../values/data.js';
import { isImplied, type Guard } from '../../values/guard.js';

/** A call or an assignment on one of Vagrant's objects, such as `vm.network`. */
export interface Setting {
  readonly name: string;
  readonly args: readonly Data[];
  readonly source: Text;
  readonly guards: readonly Guard[];
  /** It is in a loop whose rounds are unknown. */
  readonly repeated: boolean;
  /** What its block sets on the object that it is given. */
  readonly inner: Setting[];
}

/** One of Vagrant's objects. It only records what is done to it. */
export interface Recorder {
  readonly type: 'recorder';
  readonly settings: Setting[];
  readonly prefix: string;
}

export type RubyValue = Data | Recorder;

/** What `next`, `break` and `return` have done so far to one run of a block: ended it, or left the rest under conditions. */
export interface Round {
  exit?: 'next' | 'break' | 'return' | undefined;
  /** A `return` was met, under whatever conditions. */
  mayReturn: boolean;
  readonly guards: Guard[];
  readonly results: (RubyValue | undefined)[];
}

interface Variable {
  readonly value: RubyValue;
  readonly guards: readonly Guard[];
  /** It is a parameter that still holds the caller's object. */
  readonly isGiven?: boolean | undefined;
}

/** An object, or a class or module whose own method runs. */
export interface Instance {
  readonly name: string;
  readonly fields: Scope;
}

export interface Scope {
  readonly variables: Map<string, Variable>;
  readonly outer?: Scope | undefined;
  readonly self?: Instance | undefined;
  readonly guards: readonly Guard[];
  readonly repeated: boolean;
  readonly round: Round;
  /** The trigger whose Ruby code this is. */
  readonly trigger?: Recorder;
  /** The block that the method around was given. */
  readonly yields?: Closure | undefined;
}

/** A block with the variables that it sees. */
export interface Closure {
  readonly routine: Routine;
  readonly scope: Scope;
}

export function newRound(): Round {
  return { mayReturn: false, guards: [], results: [] };
}

/** The innermost scope that has a variable. */
export function holderOf(name: string, scope: Scope | undefined): Scope | undefined {
  return !scope || scope.variables.has(name) ? scope : holderOf(name, scope.outer);
}

export function record(
  { settings, prefix }: Recorder,
  { name, args, source, inner }: Pick<Setting, 'name' | 'args' | 'source' | 'inner'>,
  { guards, repeated }: Scope,
): void {
  settings.push({ name: prefix + name, args, source, inner, guards, repeated });
}

/** A command that a trigger's Ruby code starts is as good as the trigger's `run`. */
export function runInTrigger(command: Data | undefined, source: Text, scope: Scope): void {
  if (!command || !scope.trigger) return;
  const script: Data = {
    type: 'mapping',
    at: source.at,
    entries: [{ key: source.rewritten('inline'), value: command }],
  };
  record(scope.trigger, { name: 'run', args: [script], source, inner: [] }, scope);
}

/** Vagrant runs a machine's block as it loads that machine, so a name that it sets on the outer object is its own. */
export function claimHostname(machine: Recorder, { settings }: Recorder, from: number): void {
  for (const setting of settings.splice(from))
    (setting.name === 'vm.hostname' ? machine.settings : settings).push(setting);
}

/** What `node.vm.hostname` gives, after the block has set it. */
export function readBack({ settings, prefix }: Recorder, name: string, { guards }: Scope): Data | undefined {
  const setting = /^(hostname|box)$/.test(name) ? settings.findLast((one) => one.name === prefix + name) : undefined;
  return setting && isImplied(setting.guards, guards) ? setting.args[0] : undefined;
}
