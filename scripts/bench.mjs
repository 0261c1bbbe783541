// Usage: npm run bench -- [--kubespray CHECKOUT] [--rounds N] [--keep FOLDER] [--nodes-only]
//                         [--clones FOLDER [--list TABLE] [--against CHECKOUT] [--work FOLDER]]
import { copyFileSync, cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { create } from 'tar';
import { inventoryWithHosts, k3sWithNodes, manyClusters, smallCluster } from './bench/clusters.mjs';
import { timeEdits } from './bench/editor.mjs';
import { stageFolder, isOnPath, lintJob, measure, otherJob, writeFiles } from './bench/measure.mjs';
import { monorepo } from './bench/monorepo.mjs';

import { timeRepositories } from './bench/repositories.mjs';
import { layOutRoot } from './bench/roots.mjs';
import { withBranches, withEdits, withHostsFile, withKubesprayVariables, withTasks } from './bench/shapes.mjs';

const GROWTH = [
  { unit: 'hosts', size: 500, filesFor: inventoryWithHosts },
  { unit: 'k3s nodes', size: 50, filesFor: k3sWithNodes },
  { unit: 'clusters', size: 20, filesFor: manyClusters },
  { unit: 'tasks', size: 300, filesFor: withTasks },
  { unit: 'variables', size: 300, filesFor: withKubesprayVariables },
  { unit: 'branches', size: 300, filesFor: withBranches },
  { unit: 'edits of one file', size: 100, filesFor: withEdits },
  { unit: 'hosts in each /etc/hosts', size: 20, filesFor: withHostsFile },
];
const RIVALS = [
  { command: ['yamllint', '.'], factor: 1 },
  { command: ['ansible-lint', '--offline', '.'], factor: 10 },
];

const { values: options } = parseArgs({
  options: {
    kubespray: { type: 'string', default: process.env.KUBESPRAY_CHECKOUT ?? '' },
    rounds: { type: 'string', default: '5' },
    keep: { type: 'string' },
    'nodes-only': { type: 'boolean' },
    clones: { type: 'string' },
    list: { type: 'string', default: 'corpus/repositories.tsv' },
    against: { type: 'string' },
    work: { type: 'string', default: join(tmpdir(), 'preflint-corpus') },
  },
});
const sample = options.kubespray && join(options.kubespray, 'inventory', 'sample');
if (sample && !existsSync(sample)) fail(`${options.kubespray} is no checkout of kubespray: it has no inventory/sample`);
if (!/^[1-9]\d*$/.test(options.rounds)) fail(`--rounds needs a positive whole number, not "${options.rounds}"`);

const scratch = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), 'preflint-bench-'));
const startUp = otherJob([process.execPath, '-e', '0'], scratch);
try {
  const rows = options['nodes-only']
    ? nodeRows()
    : [
        budgetRow('a ten-file cluster repository', smallCluster(), { times: 6, megabytes: 100 }),
        ...(sample ? sampleRows() : []),
        budgetRow('a repository of 10,000 files', monorepo(10_000), { times: 35, megabytes: 400 }),
        ...GROWTH.flatMap(growthRows),
        ...nodeRows(),
      ];
  measure([startUp, ...rows.map(({ job }) => job)], Number(options.rounds));
  print(rows);
  if (!options['nodes-only']) await printEdits();
  if (options.clones) printRepositories();
} finally {
  if (!options.keep) rmSync(scratch, { recursive: true, force: true });
}

function fail(message) {
  console.error(`bench: ${message}`);
  process.exit(2);
}

function lintJobOn(work, files) {
  const folder = join(scratch, work.replace(/\W+/g, '-'));
  writeFiles(folder, files);
  stageFolder(folder);
  return lintJob(folder);
}

function verdict(target, isMet) {
  return `${target}: ${isMet ? 'met' : 'missed'}`;
}

function budgetRow(work, files, { times, megabytes }) {
  const job = lintJobOn(work, files);
  const isMet = () => job.seconds <= times * startUp.seconds && job.megabytes < megabytes;
  return { work, job, target: () => verdict(`at most ${times}, under ${megabytes} MB`, isMet()) };
}

function sampleRows() {
  const folder = join(scratch, 'kubespray-sample');
  cpSync(sample, join(folder, 'inventory', 'mycluster'), { recursive: true });
  stageFolder(folder);
  const ours = lintJob(folder);
  const rivals = RIVALS.filter(({ command }) => isOnPath(command[0])).map(({ command, factor }) => {
    const job = otherJob(command, folder);
    const target = () => {
      const ratio = job.seconds / ours.seconds;
      return verdict(`${ratio.toFixed(1)} times preflint's time; more than ${factor}`, ratio > factor);
    };
    return { work: `the same with \`${command.slice(0, -1).join(' ')}\``, job, target };
  });
  const target = () => verdict('at most 5', ours.seconds <= 5 * startUp.seconds);
  return [{ work: "kubespray's sample inventory", job: ours, target }, ...rivals];
}

function growthRows({ unit, size, filesFor }) {
  const [few, many] = [size, size * 10].map((count) => {
    const work = `${count.toLocaleString('en')} ${unit}`;
    return { work, job: lintJobOn(work, filesFor(count)) };
  });
  const target = () => {
    const ratio = many.job.seconds / few.job.seconds;
    return verdict(
      `${ratio.toFixed(1)} times the row above; at most 12, under 400 MB`,
      ratio <= 12 && many.job.megabytes < 400,
    );
  };
  return [few, { ...many, target }];
}

/** The edited file starts the cluster, so each edit bears on all the others. */
async function printEdits() {
  const files = { ...smallCluster(), ...Object.fromEntries(Object.entries(monorepo(10_000)).slice(-90)) };
  const path = Object.keys(files).find((name) => name.endsWith('config.yaml'));
  const folder = join(scratch, 'editor');
  writeFiles(folder, files);
  stageFolder(folder);
  const { median, slow } = await timeEdits(folder, path, files[path]);
  const times = `${Math.round(median)} ms (nine in ten within ${Math.round(slow)} ms)`;
  console.log(
    `An edit among ${Object.keys(files).length} files is answered in ${times}; ${verdict('at most 100 ms', median <= 100)}.`,
  );
}

function printRepositories() {
  const { count, startUp: unit, median, ninetieth, slowest, speedUp } = timeRepositories(options);
  const describe = (seconds, limit) =>
    `${seconds.toFixed(2)} s, ${(seconds / unit).toFixed(1)} times \`node -e 0\`; ${verdict(`at most ${limit}`, seconds <= limit * unit)}`;
  console.log(`\nThe median of ${count} public repositories takes ${describe(median, 8)}.`);
  console.log(`Their 90th percentile takes ${describe(ninetieth, 20)}.`);
  for (const { name, ours, theirs } of slowest)
    console.log(`- ${name}: ${ours.seconds.toFixed(1)} s${theirs ? `, against ${theirs.seconds.toFixed(1)} s` : ''}`);
  if (speedUp)
    console.log(
      `On these, this build is ${speedUp.toFixed(2)} times as fast as the other (geometric mean); ${verdict('at least 3', speedUp >= 3)}.`,
    );
}

/** The snapshots are copies of one node, so each has findings too. */
function nodeRows() {
  const root = layOutRoot(join(scratch, 'node'), 'kubeadm');
  const one = lintJob(scratch, ['node', root]);
  const names = Array.from({ length: 100 }, (_, index) => join(scratch, `node${index}.tar.gz`));
  create({ file: names[0], cwd: root, gzip: true, sync: true }, ['.']);
  for (const name of names.slice(1)) copyFileSync(names[0], name);
  const [few, many] = [10, 100].map((count) => lintJob(scratch, ['node', ...names.slice(0, count)]));
  const growth = () => many.seconds / few.seconds;
  return [
    { work: 'a control-plane node', job: one, target: () => verdict('at most 8', one.seconds <= 8 * startUp.seconds) },
    { work: '10 snapshots', job: few },
    {
      work: '100 snapshots',
      job: many,
      target: () => verdict(`${growth().toFixed(1)} times the row above; at most 12`, growth() <= 12),
    },
  ];
}

function print(rows) {
  const cells = rows.map(({ work, job: { checked = '', seconds, megabytes }, target }) => [
    work,
    checked,
    `${seconds.toFixed(2)} s`,
    (seconds / startUp.seconds).toFixed(1),
    megabytes === undefined ? '' : `${megabytes} MB`,
    target?.() ?? '',
  ]);
  const head = ['Work', 'Checked', 'Time', 'Times `node -e 0`', 'Peak memory', 'Target'];
  for (const line of [head, ['---', '---', '--:', '--:', '--:', '---'], ...cells])
    console.log(`| ${line.join(' | ')} |`);
  console.log(
    `\nMedians of ${options.rounds} rounds on ${availableParallelism()} cores (${process.platform}, ${process.arch}) with Node.js ${process.versions.node}; \`node -e 0\` took ${Math.round(startUp.seconds * 1000)} ms.`,
  );
  if (!sample) console.error("kubespray's sample inventory was left out: name a checkout with --kubespray.");
  for (const { command } of sample ? RIVALS : []) {
    if (!isOnPath(command[0])) console.error(`${command[0]} was left out: it is not on PATH.`);
  }
}
