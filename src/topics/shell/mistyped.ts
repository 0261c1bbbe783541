import { programOf } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import { isOfVagrant } from '../../artifacts/placement.js';
import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import type { SourceFile } from '../../text/source-file.js';
import { lineAt, lineNumberOf, spanKey } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { uniqueBy } from '../../values/collections.js';
import { slipsOf } from './slips.js';
import { buildingSteps } from './steps.js';

const TAKES_ADDRESSES = /^(kubeadm|k3s|k3sup|curl|wget|apt|apt-get|yum|dnf)$/;
const BARE_NAME = /(?<![$%#{}])\{([A-Z][A-Z\d_]+)\}(?!\})|^--[\w-]+=([A-Z][A-Z\d_]+)$/;

/** The name of one of the script's variables that reaches an installer, a download or a setting without its `$`. */
function lostSign(model: Model, event: Event): Mistake[] {
  const texts =
    event.kind === 'write'
      ? event.destination.startsWith('/etc/') && event.file
        ? [event.file.text]
        : []
      : event.kind === 'command' && (event.command.remote || TAKES_ADDRESSES.test(programOf(event.command)))
        ? event.command.argv
        : [];
  return texts.flatMap((text) => {
    const [, braced, bare] = text.match(BARE_NAME)?.groups ?? [];
    const name = braced ?? bare;
    const at = name?.verbatim;
    if (
      !name ||
      !at ||
      !new RegExp(String.raw`^\s*(export )?${name.value}=(?!.*\b${name.value}\b)`, 'm').test(at.file.content)
    )
      return [];
    const isPlaceholder = model.hasText(new RegExp(String.raw`(sed|replace|format)\b.*[^$\w{]\{?${name.value}\b`));
    return isPlaceholder
      ? []
      : { at, message: `without a \`$\`, \`${name.value}\` is plain text and not the variable` };
  });
}

const ECHOES_OVER = /^\s*(?:sudo )?echo .*?(?:[^>\d&]> *|\btee +)(\/etc\/\S+)/;

/** Lines that are meant to add up in one file, each of which replaces the one before. */
function overwrites(steps: readonly Event[]): Mistake[] {
  const echoes = steps.filter(({ kind, at }) => kind === 'write' && ECHOES_OVER.test(lineAt(at)));
  return echoes.flatMap(({ at }) => {
    const [line, before] = [lineAt(at), at.file.lineText(Math.max(lineNumberOf(at) - 1, 1))];
    const path = ECHOES_OVER.exec(line)?.[1];
    // A line that repeats all of the one above is meant to replace it.
    const earlier = /echo +["']?([^"'>|]*)/.exec(before)?.[1]?.trim() ?? '';
    return !line.includes(earlier) && path === ECHOES_OVER.exec(before)?.[1]
      ? { at, message: 'this replaces what the line above has written; to add to it, use `>>` or `tee -a`' }
      : [];
  });
}

const READING_LOOP = /^([ \t]*)(?:cat \S+ \| )?while (?:IFS=\S* )?read (?![^\n]*(?:-u|<))[^\n]*\n([^]*?)^\1done\b/m;

/** `ssh` reads the loop's input, and so takes the rest of the list with it. */
function swallowedLists(file: SourceFile): Mistake[] {
  if (!file.content.includes('read ')) return [];
  return Text.ofFile(file)
    .matchAll(READING_LOOP)
    .flatMap(({ groups: [, , body] }) => {
      const ssh = body?.value.includes('<')
        ? undefined
        : body?.match(/(?<![|\\]\s*)^[ \t]*(?:sshpass -\w ?\S* )?(ssh) (?!.*(-\w*[nf] |\\$|&$))/m)?.groups[1];
      return ssh
        ? { at: ssh.at, message: 'without `-n`, `ssh` reads the rest of the list, and the loop ends after one turn' }
        : [];
    });
}

/** Vagrant uploads a script as it is saved. Only the text of `inline` is Ruby's. tmux has the same form. */
function rubyInScript(file: SourceFile): Mistake[] {
  if (!file.path.endsWith('.sh') || !file.content.includes('#{') || /ruby|tmux|Vagrant\.|\.rb\b|<%/.test(file.content))
    return [];
  const found = Text.ofFile(file).match(/^[^#\n]*[^\s#$s](#\{[\w$@][^}\n]*\})(?!#)/m)?.groups[1];
  return found
    ? [{ at: found.at, message: 'Ruby fills in `#{ }` only in the Vagrantfile, and here it is plain text' }]
    : [];
}

/** Lines that a lost or a wrong character makes mean something else. */
export function mistypedLines(model: Model): Mistake[] {
  const events = model.of(buildingSteps);
  const steps = uniqueBy(events, ({ at }) => spanKey(at));
  const onGuests = new Set(events.flatMap(({ at, placement }) => (isOfVagrant(placement.machine) ? at.file : [])));
  return [
    ...slipsOf('mistyped')(model),
    ...steps.flatMap((event) => lostSign(model, event)),
    ...overwrites(steps),
    ...[...onGuests].flatMap(rubyInScript),
    ...[...new Set(steps.map(({ at }) => at.file))].filter(({ path }) => path.endsWith('.sh')).flatMap(swallowedLists),
  ];
}
