import type { ParseResult } from '@ruby/prism/src/deserialize.js';
import { parsePrism } from '@ruby/prism/src/parsePrism.js';
import code from '@ruby/prism/src/prism.wasm';

const BAD_DESCRIPTOR = 8;

let instance: WebAssembly.Exports | undefined;

/** The package's own loader is asynchronous and warns that WASI is experimental. Parsing makes no system call. */
function start(): WebAssembly.Exports {
  const system = new Proxy({}, { get: (_, name) => () => (name === 'random_get' ? 0 : BAD_DESCRIPTOR) });
  const module = new WebAssembly.Module(Buffer.from(code, 'base64'));
  const { exports } = new WebAssembly.Instance(module, { wasi_snapshot_preview1: system });
  exports._initialize();
  return exports;
}

/**
 * Ruby takes what is not ASCII for a letter. With one byte for each, its offsets are ours. A capital starts a constant,
 * and parameters may repeat only `_`, which a digit would turn into a reserved name.
 */
function inAscii(source: string): string {
  return source.replace(/[\u0080-\uffff]/g, (letter, offset: number) =>
    /\p{Lu}/u.test(letter) ? 'Z' : /\d/.test(source.charAt(offset + 1)) ? 'z' : '_',
  );
}

/** Parses with Ruby's own parser. Throws a RangeError on code that is nested too deeply. */
export function parseWithPrism(source: string): ParseResult {
  const bytes = Buffer.from(inAscii(source));
  try {
    return parsePrism((instance ??= start()), bytes, { partial_script: true });
  } catch (error) {
    // It was stopped midway, so its memory is of no more use.
    instance = undefined;
    throw error instanceof WebAssembly.RuntimeError ? new RangeError(error.message) : error;
  }
}
