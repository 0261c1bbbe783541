import { CHECKOUT, findInRepository, resolveAgainst } from '../../artifacts/repository-path.js';
import { joinPath } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import type { Shell } from './shell.js';

export function workingFolder(shell: Shell, written: Text): Text {
  const { cwd } = shell.placement;
  if (cwd === undefined) return shell.unknown(written, 'the folder that the script is run from', true);
  return written.rewritten(/^[/~]/.test(cwd) ? cwd : joinPath(CHECKOUT, cwd));
}

export function setFolder(shell: Shell, cwd: string | undefined): void {
  shell.state.placement = { ...shell.placement, cwd };
}

export function changeFolder(shell: Shell, target: Text | undefined): void {
  const { placement } = shell;
  const { repository } = shell.unwrapper.workspace;
  const path = target?.value ?? '~';
  const found = findInRepository(repository, path, placement);
  if (found !== undefined && repository.isFolder(found)) setFolder(shell, found);
  else setFolder(shell, target?.hasHoles || path === '-' ? undefined : resolveAgainst(path, placement));
}
