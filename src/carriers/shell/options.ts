import { HOLE } from '../../text/text.js';
import type { Shell } from './shell.js';

/** `not understood` stands for any option that is on no list here. No variable is known under it. */
export type Mode = 'errexit' | 'noglob' | 'nocasematch' | 'lastpipe' | 'expand_aliases' | 'not understood';

const FOLLOWED: readonly Mode[] = ['errexit', 'noglob', 'nocasematch', 'lastpipe', 'expand_aliases'];
/** These change when a script stops, what it logs, or which files a pattern finds, but no value that we tell. */
const HARMLESS = new Set(
  (
    'allexport errtrace functrace nounset pipefail xtrace verbose noclobber hashall history histexpand monitor ' +
    'notify posix physical privileged emacs vi ignoreeof nolog inherit_errexit extglob nullglob failglob dotglob globstar ' +
    'nocaseglob globasciiranges checkwinsize checkhash histappend cmdhist lithist huponexit execfail extdebug shift_verbose ' +
    'sourcepath gnu_errfmt cdspell progcomp'
  ).split(' '),
);
const HARMLESS_LETTERS = 'aEuxvCThHmbpP';
/** Bash starts with these, so only turning them off changes anything. */
const ON_AT_START = new Set(['braceexpand', 'B', 'interactive_comments', 'interactive-comments']);

/** An option of `set` by its letter or name, or one of `shopt`. */
export function setOption(shell: Shell, written: string, isOn: boolean): void {
  const name = written === 'f' ? 'noglob' : written === 'e' ? 'errexit' : written;
  const followed = FOLLOWED.find((mode) => mode === name);
  if (name === 'a' || name === 'allexport') shell.state.exportsAll = isOn;
  else if (followed && isOn) shell.options.add(followed);
  else if (followed) shell.options.delete(followed);
  else if (
    isOn !== ON_AT_START.has(name) &&
    !HARMLESS.has(name) &&
    !(name.length === 1 && HARMLESS_LETTERS.includes(name)) &&
    !name.includes(HOLE)
  )
    shell.options.add('not understood');
}
