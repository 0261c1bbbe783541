import type { Mapping } from '../values/data.js';
import type { Machine, Placed } from './placement.js';

/** Something that a cloud is asked to make, and that bears on its machines: one of them, a network or a firewall. */
export interface CloudResource extends Placed {
  /** The provider's name for its kind, such as `aws_security_group`. */
  readonly type: string;
  /** A reference to it is a hole whose symbol starts with this. For a machine, it is the machine's id. */
  readonly id: string;
  /** Its arguments. Nested blocks are lists of mappings. */
  readonly data: Mapping;
  /** The machine that it makes, for showing only: a step that runs there has its own account of it. */
  readonly machine?: Machine | undefined;
}
