// ESLint 9 reads .eslintrc.cjs only when told to, and npm scripts have no portable way to set a variable.
import { spawnSync } from 'node:child_process';

const targets = process.argv.length > 2 ? process.argv.slice(2) : ['.'];
const { status } = spawnSync(
  process.execPath,
  ['--no-warnings', 'node_modules/eslint/bin/eslint.js', '--max-warnings=0', '--ext', '.ts,.mjs,.cjs', ...targets],
  { stdio: 'inherit', env: { ...process.env, ESLINT_USE_FLAT_CONFIG: 'false' } },
);
process.exitCode = status ?? 1;
