import { defineConfig } from 'vitest/config';
import { viteSchemas } from './scripts/schema-plugin.mjs';

// Modules hold no state between runs, so test files can share them and load the rules once.
const shared = { isolate: false, testTimeout: 120_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    projects: [
      {
        plugins: [viteSchemas],
        test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/{e2e,oracle}/**'] },
      },
      { test: { ...shared, name: 'e2e', include: ['test/e2e/**/*.test.ts'], globalSetup: 'test/support/build.ts' } },
      { plugins: [viteSchemas], test: { ...shared, name: 'oracle', include: ['test/oracle/**/*.test.ts'] } },
    ],
  },
});
