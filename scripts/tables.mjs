// Refreshes the generated tables in src/data from the local checkouts and binaries that it is given.
// With --check it shows how they would change, leaves them as they are, and exits 1 if any would.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const USAGE = `usage: npm run tables -- [--check] [--coredns CHECKOUT] [--etcd CHECKOUT] [--kubespray CHECKOUT] [--rke2 CHECKOUT]
                         [--ansible FOLDER]         the folder that holds ansible_collections
                         [--terraform FOLDER]       the schemas of providers, as JSON
                         [--kubernetes FOLDER...]   one folder of server binaries for each minor, oldest first`;
const FROM_CHECKOUTS = {
  ansible: 'ansible-modules',
  coredns: 'generate-coredns-plugins',
  etcd: 'etcd-flags',
  kubespray: 'kubespray-tables',
  rke2: 'k3s-flags',
  terraform: 'terraform-resources',
};
const DATA = fileURLToPath(new URL('../src/data', import.meta.url));

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    check: { type: 'boolean' },
    kubernetes: { type: 'string' },
    ...Object.fromEntries(Object.keys(FROM_CHECKOUTS).map((name) => [name, { type: 'string' }])),
  },
});
const folders = options.kubernetes ? [options.kubernetes, ...positionals] : [];
const kubeadms = folders.map((folder) => join(folder, 'kubeadm'));
const node = (script, ...args) => [process.execPath, fileURLToPath(new URL(`${script}.mjs`, import.meta.url)), ...args];
const offline = (command) => ['unshare', '--map-root-user', '--net', ...command];
const ofBinaries = [
  node('component-tables', ...folders),
  node('flag-types', folders.at(-1)),
  node('kubeadm-commands', ...kubeadms),
  node('kubeadm-schemas', ...kubeadms),
];
const commands = [
  ...Object.entries(FROM_CHECKOUTS).flatMap(([name, script]) => (options[name] ? [node(script, options[name])] : [])),
  ...(folders.length > 0 ? ofBinaries.map(offline) : []),
];
if (commands.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

const before = mkdtempSync(join(tmpdir(), 'preflint-tables-'));
cpSync(DATA, before, { recursive: true });
const succeeds = ([program, ...args]) => spawnSync(program, args, { stdio: 'inherit' }).status === 0;
const isComplete = commands.every(succeeds);
const isSame =
  isComplete &&
  succeeds([
    'git',
    '--no-pager',
    'diff',
    '--no-index',
    options.check ? '--word-diff' : '--stat',
    '--exit-code',
    before,
    DATA,
  ]);
if (options.check || !isComplete) cpSync(before, DATA, { recursive: true });
rmSync(before, { recursive: true });
process.exitCode = !isComplete ? 2 : options.check && !isSame ? 1 : 0;
