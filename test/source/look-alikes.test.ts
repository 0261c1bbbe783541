import { expect, test } from 'vitest';
import { isIrrelevant, LookAlikes } from '../../src/source/look-alikes.js';
import { Repository } from '../../src/source/repository.js';

const CASES = {
  skipped: [
    'hosts_old.yaml',
    'all.yml.backup.2024-01-01',
    'chart/ci/values.yaml',
    'CHANGELOG.md',
    'roles/plane/tests/test.yml',
    'logo.png',
    'tools/pyvenv.cfg',
    'tools/bin/activate',
    'spray/cluster.yml',
    'spray/inventory/sample/inventory.ini',
  ],
  isolated: ['config.yaml.example', 'config.sample.yaml', 'examples/ha/install.sh'],
  checked: [
    'etcd-backup.sh',
    'roles/backup/tasks/main.yml',
    'ci/install.sh',
    'host_vars/a.example.com.yml',
    'spray/inventory/prod/hosts.ini',
    'spray/upgrade.sh',
    'inventory/sample/group_vars/all.yml',
  ],
};

const paths = [...Object.values(CASES).flat(), 'chart/Chart.yaml', 'spray/roles/kubernetes/preinstall/tasks/main.yml'];
const lookAlikes = new LookAlikes(Repository.inMemory(Object.fromEntries(paths.map((path) => [path, '']))));

test.each(Object.entries(CASES).flatMap(([verdict, members]) => members.map((path) => [path, verdict])))(
  '%s is %s',
  (path, verdict) => {
    const isSkipped = isIrrelevant(path) || lookAlikes.find(path, '') !== undefined;
    expect(isSkipped ? 'skipped' : lookAlikes.isSample(path, '') ? 'isolated' : 'checked').toBe(verdict);
  },
);
