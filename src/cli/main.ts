import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import glob from 'fast-glob';
import { analyse } from '../engine/analyse.js';
import { SEVERITY } from '../engine/finding.js';
import { Repository } from '../source/repository.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { format: { type: 'string' } } });
const root = resolve(positionals[0] ?? '.');
const paths = glob.sync('**', { cwd: root, dot: true, followSymbolicLinks: false, ignore: ['**/.git/**'] });
const { model, findings } = analyse(new Repository({ paths, load: (path) => readFileSync(resolve(root, path)) }));

const results = findings.map(({ at, ruleId, level, message }) => ({
  filePath: resolve(root, at.file.path),
  messages: [{ ruleId, level, severity: SEVERITY[level], message, ...at.file.position(at.start) }],
}));
if (values.format === 'json') console.log(JSON.stringify(results));
else {
  for (const { filePath, messages } of results) {
    for (const { line, column, level, message, ruleId } of messages) {
      console.log(`${filePath}:${line}:${column}: ${level}: ${message} [${ruleId}]`);
    }
  }
}
const { notices, failures } = model.journal;
for (const { path, message } of [...notices, ...failures]) console.error(`${path}: ${message}`);
process.exitCode = failures.length > 0 ? 2 : findings.some(({ level }) => level === 'error') ? 1 : 0;
