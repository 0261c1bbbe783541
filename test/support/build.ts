import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

export function setup() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: join(import.meta.dirname, '../..'), stdio: 'inherit' });
}
