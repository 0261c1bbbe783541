// Runs the command on some examples, then saves the bytecode of every function that the run has compiled.
import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import glob from 'fast-glob';
import { CODE_CACHE, start } from '../bin/start.cjs';

const EXAMPLES_BETWEEN = 8;

const folder = mkdtempSync(join(tmpdir(), 'preflint-'));
const examples = glob.sync('fixtures/*/*/broken', { onlyDirectories: true }).sort();
for (const [index, example] of examples.entries()) {
  if (index % EXAMPLES_BETWEEN === 0) cpSync(example, join(folder, `example-${index}`), { recursive: true });
}
process.argv = [process.execPath, 'preflint', folder];
const script = start();

process.on('exit', () => {
  rmSync(folder, { recursive: true });
  mkdirSync(dirname(CODE_CACHE), { recursive: true });
  // V8 does not check a cache for damage, so it appears whole or not at all.
  writeFileSync(`${CODE_CACHE}.part`, script.createCachedData());
  renameSync(`${CODE_CACHE}.part`, CODE_CACHE);
});
