import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { joinedWords, mayHideFlags } from '../../src/artifacts/command.js';
import { unreadableFiles } from '../../src/topics/files/unparsed-files.js';
import { areAlternatives, areExclusive } from '../../src/values/guard.js';
import { argumentsOf, runsOf } from '../support/commands.js';
import { modelOf, where } from '../support/lint.js';
import { KNOWN_SCRIPTS } from '../support/shell-examples.js';

test.each(KNOWN_SCRIPTS)('follows %s', (script, expected) => {
  expect(argumentsOf(script)).toEqual(expected);
});

describe('unknown values', () => {
  test.each([
    ['app --node-ip=$X', false],
    ['app --token $TOKEN', false],
    ['app "$X"', false],
    ['app --cluster-init $DISABLE', true],
    ['app $EXTRA_ARGS', true],
    ['app "$@"', true],
    ['A="--x $EXTRA_ARGS"; app $A', true],
    ['ssh host "app $EXTRA_ARGS"', true],
  ])('%s may hide flags: %s', (script, expected) => {
    expect(runsOf(script)[0].argv.some(mayHideFlags)).toBe(expected);
  });

  test('equal themselves and nothing else', () => {
    const [, a, b, c] = runsOf('ip=$(get); other=$(get); app $ip $ip $other')[0].argv.map((word) => word.identity);
    expect([a === b, a === c]).toEqual([true, false]);
  });

  test.each([
    ['app --ip <server ip> --b {TOKEN HERE}', ['--ip|<server ip>|--b|{TOKEN HERE}']],
    ['app --ip {{ node.ip }} ${A:-x}', ['--ip|{{ node.ip }}|x']],
    ['a=(x ${y}); app "$${a[0]}"', ['x']],
    ['T=${T:-}; app $T', ['$T']],
    ['A=1; printf -v A %d 2; $SUDO app $A', ['$A']],
    ['A=1; read A; app $A', ['$A']],
    ['L=a,b; IFS=, read -ra A <<< "$L"; app "${A[@]}"', ['a|b']],
    ['IFS=: read -r A B C <<< a:b; app "$B" "x$C"', ['b|x']],
    ['read A <<< "a b"; app $A', ['$A']],
    ['f() { read A; read A; }; f <<< a; app $A', ['$A']],
    ['source /etc/unseen; app ${A:-x}', ['$A']],
    ['C=1; while getopts c: o; do case $o in c) C=$OPTARG;; esac; done; app $C', ['1']],
  ])('%s', (script, expected) => {
    expect(argumentsOf(script)).toEqual(expected);
  });
});

describe('conditions', () => {
  test.each([
    ['A=x; if [ -f /y ]; then A="$A y"; fi; app $A', ['x|y', 'x']],
    ['A=x; if [ -f /y ]; then A=y; exit 1; fi; app $A', ['x']],
    ['R=${R:-a}; if [ $R = a ]; then app $R; else app $R; fi', ['a', '$R']],
    ['V=${1:-2}; [[ $V == v* ]] || V=v$V; app $V', ['v2', '$V']],
    ['check && exit; app a', ['a']],
    ['for try in 1 2 3; do if app; then break; fi; done', ['']],
    ['until app; do sleep 1; done', ['']],
    ['f() { if [ -f /y ]; then echo a; return; fi; echo b; }; app $(f)', ['$(f)']],
    ['inner() { app $1; }; outer() { inner a; }', ['a']],
    ['retry() { local n=0; until "$@"; do n=$((n + 1)); done; }; retry app a', ['a']],
  ])('%s', (script, expected) => {
    expect(argumentsOf(script)).toEqual(expected);
  });

  test.each([
    ['if [ "$ROLE" = server ]; then app a; fi; if [ "$ROLE" = agent ]; then app b; fi', false],
    ['case $1 in server) app a;; agent) app b;; esac', false],
    ['if [ "$MODE" = x ]; then app a; exit 0; fi; app b', true],
    ['if [ "$MODE" = x ]; then exec app a; fi; exec app b', true],
    ['A=a; [ "$ROLE" = server ] && A=b; app $A', true],
  ])('%s: the runs are alternatives: %s', (script, expected) => {
    const [a, b] = runsOf(script).map(({ placement }) => placement.guards);
    expect([areExclusive(a, b), areAlternatives(a, b)]).toEqual([true, expected]);
  });
});

describe('other files', () => {
  test('a value points at its definition in a sourced file', () => {
    const [run] = runsOf({
      'a/run': '#!/bin/sh\ncd "$(dirname "$0")/.."\n. ./.env\napp $IP',
      '.env': '\nIP=10.0.0.1\n',
    });
    expect([run.argv[1].at, ...run.argv[1].uses].map(where)).toEqual(['.env:2:4', 'a/run:4:5']);
  });

  test('a script that another calls is read only there', () => {
    expect(argumentsOf({ 'a.sh': 'V=1 ./b.sh x; bash b.sh y', 'b.sh': 'app $1 $V' })).toEqual(['x|1', 'y|$V']);
  });

  test('a saved script can be run twice', () => {
    expect(argumentsOf("echo 'app $1' > /tmp/a.sh; sh /tmp/a.sh x; sh /tmp/a.sh y")).toEqual(['x', 'y']);
  });

  test('a script that starts itself again is no cycle', () => {
    const { journal } = modelOf({ 'a.sh': '[ "$UID" = 0 ] || exec sudo bash "$0"; app' });
    expect(journal.notices).toEqual([]);
  });

  test('variables are exported from a file through xargs', () => {
    const [run] = runsOf({ 'a.sh': "export $(grep -v '^#' .env | xargs); app", '.env': '# c\nA=1\n' });
    expect(run.env.variables.get('A').value.value).toBe('1');
  });
});

describe('bad input', { timeout: 60_000 }, () => {
  test.each([
    [{ 'a.sh': 'source b.sh', 'b.sh': 'source a.sh' }, /calls itself/],
    [{ 'a.sh': 'A=x; for i in {1..40}; do A=$A$A$i; done' }, /too long/],
    [
      { 'a.sh': 'for a in {1..60}; do for b in {1..60}; do for c in {1..60}; do : $a$b$c; done; done; done' },
      /shell commands/,
    ],
    [{ 'a.sh': `app ${'"$('.repeat(200)}x${')"'.repeat(200)}` }, /nested/],
  ])('ends with a notice: %#', (files, message) => {
    expect(
      modelOf(files)
        .journal.notices.map((note) => note.message)
        .join(),
    ).toMatch(message);
  });

  test.each([
    ['if x; then\nkubeadm init\n', 1],
    ['if x; then\nls\n', 0],
    ['if {{ x }}; then\nkubeadm init\n', 1],
    ['if x; then\nkubeadm init\n{{ rest }}\n', 0],
  ])('%j is unreadable %i times', (script, count) => {
    expect(modelOf({ 'a.sh': script }).of(unreadableFiles)).toHaveLength(count);
  });

  test('never throws, and places every word in the file', () => {
    const tokens = [
      ...'\n;|&(){}<>"\'`\\ =$',
      ...KNOWN_SCRIPTS.flatMap(([script]) => script.split(/(?<= )/)),
      'sudo ',
      'ssh ',
      'sh -c ',
      'cp ',
      'tee ',
    ];
    const check = (parts) => {
      const script = parts.join('');
      for (const { at } of modelOf({ 'a.sh': script }).artifacts.commands.flatMap(({ argv }) => argv)) {
        expect(at.start >= 0 && at.start <= at.end && at.end <= script.length).toBe(true);
      }
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...tokens), { maxLength: 30, size: 'max' }), check), {
      seed: 1,
      numRuns: 500,
    });
  });
});

test.each([
  [
    'a script that runs itself on another host',
    { 'a.sh': '#!/bin/sh\n[ -z "$THERE" ] || THERE= ./a.sh\nk3s server\n' },
    0,
  ],
  ['a diagram', { 'a.md': '```\nbox k3s server\nbox etcd (embedded)\n```\n' }, 0],
  ['a command in a document', { 'a.md': '```\nk3s server --debug\nbox etcd (embedded)\n```\n' }, 1],
])('notices for %s', (_, files, count) => {
  expect(modelOf(files).journal.notices).toHaveLength(count);
});

describe('what is not followed is unknown', () => {
  test.each([
    ['A=x; f() { local -n r=$1; r=y; }; f A; app $A', ['$A']],
    ["a=(x y); unset 'a[0]'; app ${a[@]}", ['$a']],
    ['declare -u A; A=x; app $A', ['$A']],
    ['A=x; shopt -s xpg_echo; app $A', ['$A']],
    ['A=x; shopt -s extglob; set -euo pipefail; app $A', ['x']],
    ['shopt -s nocasematch; case X in x) app 1;; *) app 2;; esac', ['1', '2']],
    ['n=0; for i in 1 2 3; do n=$((n + 1)); done; app $n', ['$n']],
    ['if [ -f /x ]; then f() { app 1; }; else f() { app 2; }; fi; f', ['2', '1']],
  ])('%s', (script, expected) => {
    expect(argumentsOf(script)).toEqual(expected);
  });
});

test('an installer is still found past the limit on commands', () => {
  const script = [
    'noise() { for a in {1..30}; do for b in {1..30}; do for c in {1..30}; do : $a $b $c; done; done; done; }',
    'install() { app; k3s server --node-name=$NAME; }',
    'noise; NAME=a; noise; install',
  ].join('\n');
  const { artifacts, journal } = modelOf({ 'run.sh': script });
  expect(artifacts.commands.map(({ argv }) => joinedWords(argv))).toEqual(['k3s server --node-name=a']);
  expect(journal.notices.map(({ message }) => message)).toEqual([expect.stringContaining('lead to an installer')]);
});

test('a chain of 30 scripts is followed to its end', () => {
  const links = Array.from({ length: 30 }, (_, index) => [`s${index}.sh`, `sudo sh ./s${index + 1}.sh`]);
  expect(argumentsOf({ ...Object.fromEntries(links), 's30.sh': 'app end' })).toEqual(['end']);
});

test.each([
  ['app', undefined],
  ['sudo app', 'root'],
  ['sudo -u admin app', 'admin'],
  ['su - admin -c app', 'admin'],
  ['sudo ssh host app', undefined],
  ['ssh core@host app', 'core'],
  ['ssh -l core host sudo app', 'root'],
])('%s runs as %s', (script, user) => {
  expect(runsOf(script)[0].placement.user).toBe(user);
});

test('a saved join command is no opaque step of the machine that prints it', () => {
  const { events } = modelOf({ 'run.sh': 'kubeadm token create --print-join-command > /vagrant/join.sh' }).artifacts;
  expect(events.map(({ kind }) => kind)).toEqual(['command', 'write']);
});
