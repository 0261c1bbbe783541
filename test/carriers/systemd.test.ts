import { expect, test } from 'vitest';
import { argumentsOf, runsOf } from '../support/commands.js';

const service = (lines) => `[Service]\n${lines}\n`;

test.each([
  ['ExecStart=-/bin/app a \\\n# b \\\n  \'c d\' e="f g"', 'a|c d|e=f g'],
  ['ExecStart=@/bin/app name a', 'a'],
  ['ExecStart=/bin/app a\nExecStart=\nExecStart=/bin/app b', 'b'],
  ['Environment="A=x y" B=z\nExecStart=/bin/app $A ${A} -$B $$B', 'x|y|x y|-$B|$B'],
  ['ExecStart=/bin/app %N 5%% %H', 'x|5%|%H'],
  ["Environment=A=1\nExecStart=/bin/sh -c 'app $$A'", '1'],
  ['ExecStart=/bin/app {{ args }} \\\n  --b', '{{ args }}|--b'],
])('%j', (lines, expected) => {
  expect(argumentsOf({ 'x.service': service(lines) })).toEqual([expected]);
});

const UNIT = service('Environment=A=unit\nEnvironmentFile=-/etc/default/x.env\nExecStart=/bin/app $A');
const write = (path, text) => `cat > ${path} <<'EOF'\n${text}EOF\n`;
const OVERRIDE = service('ExecStart=\nExecStart=/bin/app b');

test.each([
  ['a missing environment file', { 'x.service': UNIT }, 'unit', 'unseen'],
  ['an environment file beside it', { 'x.service': UNIT, 'x.env': 'A="file"\n' }, 'file', 'nothing'],
  ['a mirrored tree', { 'n/etc/systemd/system/x.service': UNIT, 'n/etc/default/x.env': 'A=tree\n' }, 'tree', 'nothing'],
  [
    'a written environment file',
    { 'a.sh': write('/etc/systemd/system/x.service', UNIT) + write('/etc/default/x.env', 'A=flow\n') },
    'flow',
    'nothing',
  ],
  ['a drop-in', { 'x.service': service('ExecStart=/bin/app a'), 'x.service.d/1.conf': OVERRIDE }, 'b', 'nothing'],
  [
    'a written drop-in',
    {
      'a.sh':
        write('/etc/systemd/system/x.service.d/1.conf', OVERRIDE) +
        write('/lib/systemd/system/x.service', service('ExecStart=/bin/app a')),
    },
    'b',
    'nothing',
  ],
  [
    'drop-ins alone',
    { 'x.service.d/1.conf': service('ExecStart=/bin/app $A'), 'x.service.d/2.conf': service('Environment=A=2') },
    '2',
    'unseen',
  ],
])('%s', (_, files, argument, rest) => {
  expect(runsOf(files).map(({ argv, env, unit }) => [argv[1].value, env.rest, unit])).toEqual([
    [argument, rest, 'x.service'],
  ]);
});
