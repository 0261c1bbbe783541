import { realpathSync } from 'node:fs';
import type * as Api from './api.js';
import { formatterNamed } from './report/formats/index.js';
import { toReport } from './report/results.js';
import { examine } from './run/examine.js';
import { openInMemory, openProjects } from './run/project.js';
import { describeError, UsageError } from './source/usage-error.js';

export { UsageError };

export const lint: typeof Api.lint = (paths = [], options = {}) => {
  const cwd = realFolder(options.cwd);
  const projects = openProjects([paths].flat(), { ...options, cwd });
  return toReport(
    projects.map((project) => examine(project)),
    cwd,
  );
};

export const lintFiles: typeof Api.lintFiles = (files, settings = {}) => {
  const cwd = process.cwd();
  return toReport([examine(openInMemory(files, settings, cwd))], cwd);
};

export const format: typeof Api.format = (report, name = 'stylish', { cwd, color = false } = {}) =>
  formatterNamed(name)(report, { cwd: realFolder(cwd), color });

function realFolder(folder = process.cwd()): string {
  try {
    return realpathSync.native(folder);
  } catch (error) {
    throw new UsageError(`cannot work in ${folder}: ${describeError(error)}`);
  }
}
