import { isDownload, programOf } from '../../artifacts/command.js';
import type { Event } from '../../artifacts/event.js';
import type { Mistake } from '../../artifacts/slip.js';
import type { Host } from '../../hosts/host.js';
import { mayTouchAnything, wordsOf } from '../../hosts/mentions.js';
import { anyHostOf, hostAt } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import { fitsGlob } from '../../text/patterns.js';
import { lineAt, spanKey } from '../../text/span.js';
import { escapeRegExp, type Text } from '../../text/text.js';
import { uniqueBy } from '../../values/collections.js';
import { FILLS_NO_FOLDER } from './file-providers.js';
import { buildingWrites } from './steps.js';

const FETCHES_KEY = /Release\.key|apt-key\.gpg|\/gpg\b/;

const ARMOURED_KEY = /pkgs\.k8s\.io\/.*Release\.key$|download\.docker\.com\/.*\/gpg$/;

/** apt takes a `.gpg` file for binary, and these keys are published as text. */
function wrongFormat(host: Host, path: Text): Mistake | undefined {
  const naming = host.steps(new RegExp(escapeRegExp(baseName(path.value)))).map(({ event }) => event);
  const writes = naming
    .filter((event) => event.kind === 'write')
    .filter(({ destination }) => destination === path.value);
  const [first] = writes;
  const isAsFetched = writes.every(
    ({ file }) => ARMOURED_KEY.test(file?.url?.value ?? '') && file?.history?.every(isDownload),
  );
  if (
    !first ||
    !isAsFetched ||
    !path.value.endsWith('.gpg') ||
    naming.some((event) => wordsOf(event).includes('dearmor'))
  )
    return undefined;
  const message = `\`${baseName(path.value)}\` gets the key as text, and apt reads a \`.gpg\` file as binary`;
  return { at: path.at, message, related: { at: first.at, message: 'it is saved here, without `gpg --dearmor`' } };
}

/** The step that fetches the key names a keyring that no source uses, and only sources name the one that is wanted. */
function isSavedInVain(host: Host, { at }: Event, wanted: string): boolean {
  const saved = /\/(?:etc\/apt|usr\/share)\/keyrings\/[\w.-]+\.(?:gpg|asc)\b/.exec(lineAt(at))?.[0];
  const naming = (path: string): string[] =>
    host
      .steps(new RegExp(escapeRegExp(baseName(path))))
      .flatMap(({ event }) => (mayTouchAnything(event) ? [] : wordsOf(event)));
  const isSource = (words: string): boolean => words.includes('signed-by');
  return (
    saved !== undefined &&
    saved !== wanted &&
    naming(wanted).every(isSource) &&
    !naming(saved).some((words) => isSource(words) || /^(cp|mv|ln|cat) /.test(words))
  );
}

/** Keyrings that a source of a node's packages names, while its key is saved to another place. */
export function missingKeyrings(model: Model): Mistake[] {
  const writes = model.of(buildingWrites);
  const sources = uniqueBy(
    writes.filter(({ destination }) => destination.startsWith('/etc/apt/sources.list')),
    ({ at }) => spanKey(at),
  );
  return sources.flatMap((write) =>
    (write.file?.text.matchAll(/^deb .*signed-by=(\/[\w./-]+)[ \]].*?https?:\/\/([\w.-]+)(.*)/m) ?? []).flatMap(
      ({ whole, groups: [, path, site] }) => {
        if (!path || !site || !/k8s|kubernetes|docker|cri-o/.test(whole.value)) return [];
        const host = anyHostOf(model, write);
        const unreadable = wrongFormat(host, path);
        if (unreadable) return unreadable;
        const keySite = site.value === 'apt.kubernetes.io' ? 'packages.cloud.google.com' : site.value;
        const fetch = hostAt(model, write)
          .ownSteps(new RegExp(escapeRegExp(keySite)))
          .find((event) => FETCHES_KEY.test(wordsOf(event)));
        const mayWriteIt = (event: Event): boolean => {
          const [name, folder] = [baseName(path.value), folderOf(path.value)];
          if (event.kind === 'opaque') {
            const words = wordsOf(event);
            return words.includes(name) || (/keyring|dest/.test(words) && words.includes('{{'));
          }
          if (event.kind === 'command' && FILLS_NO_FOLDER.test(programOf(event.command))) return false;
          const targets =
            event.kind === 'write'
              ? [event.destination]
              : event.command.argv.map(({ value }) => value.replace(/^--[\w-]+=/, ''));
          const copies = event.kind === 'command' && /^(cp|mv|rsync|ln|tar)$/.test(programOf(event.command));
          return targets.some(
            (target) => target === name || fitsGlob(path.value, target) || (copies && joinPath(target) === folder),
          );
        };
        if (!fetch) return [];
        const isLost =
          isSavedInVain(host, fetch, path.value) ||
          !host.steps(/keyring|gpg|\.asc|\.key/).some(({ event }) => mayWriteIt(event));
        if (!isLost) return [];
        return {
          at: path.at,
          message: `nothing writes the keyring \`${path.value}\``,
          related: { at: fetch.at, message: 'the key that is fetched here goes to another place' },
        };
      },
    ),
  );
}
