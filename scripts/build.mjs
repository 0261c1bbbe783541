import { copyFileSync, writeFileSync } from 'node:fs';
import { bundle } from './bundle.mjs';
import { readExamples } from './examples.mjs';
import { licencesOf } from './licences.mjs';

const { metafile } = await bundle({ cli: 'src/cli/main.ts', index: 'src/index.ts' }, 'dist');

copyFileSync('src/api.d.ts', 'dist/index.d.cts');
copyFileSync('src/config/preflintrc.schema.json', 'dist/preflintrc.schema.json');
writeFileSync('dist/examples.json', JSON.stringify(readExamples()));
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licencesOf(Object.keys(metafile.inputs)));
