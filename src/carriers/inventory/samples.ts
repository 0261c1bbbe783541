import { baseName } from '../../text/paths.js';
import type { HostsFile } from './hosts-file.js';

/** The one host of kubespray's `inventory/local`. */
const LOCAL_HOST = /^node1 ansible_connection=local local_release_dir=\{\{ansible_env\.HOME\}\}/;

export function hasHosts({ statements }: HostsFile): boolean {
  return statements.some(({ kind }) => kind === 'host');
}

/** What comes along when kubespray's `inventory` folder is copied. */
export function isLeftOver(folder: string, files: readonly HostsFile[]): boolean {
  if (baseName(folder) === 'sample') return !files.some(hasHosts);
  return baseName(folder) === 'local' && files.some(({ text }) => LOCAL_HOST.test(text.value));
}

export function isRoleTest(folder: string): boolean {
  return /(^|\/)roles\/[^/]+\/tests$/.test(folder);
}
