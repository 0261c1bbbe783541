import { spawnSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { bundle } from './bundle.mjs';
import { readExamples } from './examples.mjs';
import { licencesOf } from './licences.mjs';
import { writeSchemas } from './schemas.mjs';
import { esbuildSpreads } from './spread-plugin.mjs';

// V8 would take the cache of an older bundle of the same length for this one's.
rmSync('dist/code-cache', { recursive: true, force: true });
const bundles = await Promise.all([
  // `bin/start.cjs` calls this function. Wrapping it there would copy the whole text at every start.
  bundle({ cli: 'src/cli/main.ts' }, 'dist', {
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    plugins: [esbuildSpreads],
  }),
  bundle({ index: 'src/index.ts', lsp: 'src/editor/server.ts' }, 'dist', { plugins: [esbuildSpreads] }),
]);
await writeSchemas('dist/schemas');

// esbuild escapes what is not ASCII everywhere but in regular expressions and comments.
const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync('dist/cli.cjs', readFileSync('dist/cli.cjs', 'utf8').replace(/[\u0080-\uffff]/g, escape));

copyFileSync('src/api.d.ts', 'dist/index.d.cts');
copyFileSync('src/config/preflintrc.schema.json', 'dist/preflintrc.schema.json');
writeFileSync('dist/examples.json', JSON.stringify(readExamples()));
writeFileSync(
  'dist/THIRD-PARTY-LICENSES.txt',
  licencesOf(bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);

// Its findings are of no interest, and the command works without the cache.
spawnSync(process.execPath, ['scripts/code-cache.mjs'], { stdio: 'ignore' });
