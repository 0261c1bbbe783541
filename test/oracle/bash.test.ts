import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { KNOWN_SCRIPTS } from '../support/shell-examples.js';

const APP = `app() { local IFS='|'; printf '%s\\0' "$*" >&3; }; exec 3>&1 >/dev/null\n`;

test.each(KNOWN_SCRIPTS)('bash gives the same arguments: %s', (script, expected) => {
  const { error, stdout } = spawnSync('bash', ['-c', APP + script], { encoding: 'utf8', timeout: 10_000 });
  expect(error, 'install bash 4 or newer').toBeUndefined();
  expect(stdout.split('\0').slice(0, -1)).toEqual(expected);
});
