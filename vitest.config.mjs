import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';
import { viteSchemas } from './scripts/schema-plugin.mjs';

// As in the bundle, a `.wasm` file is imported in base64. The id ends in `.js`, or Node.js would be asked to load it.
const wasm = {
  name: 'wasm',
  enforce: 'pre',
  resolveId: (source) => (source.endsWith('.wasm') ? `\0${source}.js` : undefined),
  load: (id) =>
    id.endsWith('.wasm.js')
      ? `export default '${readFileSync(`node_modules/${id.slice(1, -'.js'.length)}`, 'base64')}';`
      : undefined,
};
const plugins = [viteSchemas, wasm];

// Modules hold no state between runs, so test files can share them and load the rules once.
const shared = { isolate: false, testTimeout: 120_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    projects: [
      {
        plugins,
        test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/{e2e,oracle}/**'] },
      },
      { test: { ...shared, name: 'e2e', include: ['test/e2e/**/*.test.ts'], globalSetup: 'test/support/build.ts' } },
      { plugins, test: { ...shared, name: 'oracle', include: ['test/oracle/**/*.test.ts'] } },
    ],
  },
});
