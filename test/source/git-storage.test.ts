import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitStorage } from '../../src/source/git-storage.js';
import { Journal } from '../../src/source/journal.js';
import { Repository } from '../../src/source/repository.js';
import { folderWith, git, write } from '../support/command.js';

test('a ref gives its own contents, links and submodule commits', () => {
  const folder = folderWith({ 'common/all.yml': 'old\n', 'prod/hosts ü.ini': '' });
  symlinkSync('../common', join(folder, 'prod/group_vars'));
  symlinkSync('../elsewhere', join(folder, 'outside'));
  const commit = 'a'.repeat(40);
  git(folder, 'init', '-q');
  git(folder, 'add', '-A');
  git(folder, 'update-index', '--add', '--cacheinfo', `160000,${commit},kubespray`);
  git(folder, 'commit', '-q', '-m', 'Save');
  write(folder, { 'common/all.yml': 'new\n' });

  const repository = new Repository(gitStorage(folder, 'HEAD', new Journal()));
  expect(repository.paths).toEqual(['common/all.yml', 'prod/group_vars/all.yml', 'prod/hosts ü.ini']);
  expect(repository.paths.map((path) => repository.read(path).content)).toEqual(['old\n', 'old\n', '']);
  expect([...repository.submodules]).toEqual([['kubespray', commit]]);
});
