import type { Text } from '../../text/text.js';
import type { Data, Scalar } from '../../values/data.js';
import type { Value } from '../../values/value.js';

export interface JinjaScope {
  /** Goes into the symbols of unknown names, so that a fact of one host equals itself and no other host's. */
  readonly id: string;
  /**
   * A variable, already rendered. Absent: undefined. Absent with a `guess`: merely not found, so `default` applies
   * but `is defined` stays open. Facts such as `ansible_default_ipv4` count as unknown even where this says absent.
   */
  lookup(name: string): Value<Data>;
  /** The one text that a variable has if it is defined at all, where `lookup` cannot tell whether it is. */
  ifDefined?(name: string): Scalar | undefined;
  /** The fact behind `hostvars[unknown][name]`, if all the hosts that have it agree. */
  ofSomeHost?(name: string): Data | undefined;
  /** Whether a list is empty only because a role leaves it to its users. */
  isLeftEmpty?(name: string): boolean;
  /** Each loop over an unknown list prints its body once, which shows how the text is built and nothing more. */
  readonly samplesLoops?: boolean;
  /** No variable of the environment is set, so the default that is written for one holds. */
  readonly hasBareEnvironment?: boolean | undefined;
  /** The scope behind `hostvars[name]`. */
  host?(name: string): JinjaScope | undefined;
  /** The file behind `lookup('file')`, `lookup('template')` and `{% include %}`. */
  readFile?(path: string, folder: 'files' | 'templates'): Text | undefined;
}

const FACT = /^ansible_(?!(host|user|port|connection|(ssh|become)_\w+|python_interpreter)$)/;

/** Ansible gathers it from the machine, so no file has to set it. */
export function isFact(name: string): boolean {
  return FACT.test(name);
}
