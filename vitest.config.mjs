import { defineConfig } from 'vitest/config';

// Modules hold no state between runs, so test files can share them and load the rules once.
const shared = { isolate: false, testTimeout: 120_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/oracle/**'] } },
      { test: { ...shared, name: 'oracle', include: ['test/oracle/**/*.test.ts'] } },
    ],
  },
});
