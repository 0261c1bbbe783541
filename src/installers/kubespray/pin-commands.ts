import { flagValues, isDownload, joinedWords, programOf, type Command } from '../../artifacts/command.js';
import { parseImage } from '../../artifacts/image.js';
import type { Text } from '../../text/text.js';
import { convert, literalOf, unknown, type Value } from '../../values/value.js';
import { parseVersion, type VersionRange } from '../../values/version.js';
import { allReleases } from './releases.js';

const NAMES_KUBESPRAY = /(^|[/:])kubespray(\.git)?\/?($|,)/;
const IMAGE = /(^|\/)kubespray\/kubespray($|[:@])/;
const ARCHIVE =
  /\/kubespray\/(?:archive|tarball|zipball|tar\.gz|zip)\/(?:refs\/(?:tags|heads)\/)?([^/]+?)(?:\.tar\.gz|\.zip)?$/;

export function releaseOfCommit(commit: string): VersionRange | undefined {
  const short = commit.slice(0, 12);
  return short.length < 7 ? undefined : allReleases().find((release) => release.commit.startsWith(short))?.range;
}

/** A tag, a `release-2.N` branch or the commit of a tag. */
export function releaseOfRef(ref: Text): Value<VersionRange> {
  const version = convert(literalOf(ref), (written) => {
    const name = written.replace(/^(refs\/)?(tags|heads|origin)\/|^==/, '').replace(/^release-/, '');
    return /^v?2\.\d+(\.\d+)?$/.test(name) ? parseVersion(name) : releaseOfCommit(name);
  });
  return version.state === 'unknown' ? unknown(`\`${ref.display}\` is no release`, version) : version;
}

/** The release that a command fetches, checks out or runs in. `inCheckout`: its flow is known to work on kubespray. */
export function pinOf(command: Command, inCheckout: boolean): Value<VersionRange> | undefined {
  const program = programOf(command);
  const words = command.argv.slice(1);
  const image = [command.container?.image, ...(/^(docker|podman|nerdctl)$/.test(program) ? words : [])].find(
    (word) => word && IMAGE.test(word.value),
  );
  if (image) {
    const { tag } = parseImage(image);
    return tag ? releaseOfRef(tag) : unknown('the image has no tag', { at: image.at });
  }
  if (program === 'git') return pinOfGit(command, inCheckout);
  const pattern = program === 'ansible-galaxy' ? /kubespray(?:\.git)?[,:](.+)$/ : isDownload(command) && ARCHIVE;
  const [ref] = pattern ? words.flatMap((word) => word.match(pattern)?.groups[1] ?? []) : [];
  return ref && releaseOfRef(ref);
}

/** It clones kubespray's own repository, not a fork, and names no branch but the default one. */
export function clonesDefaultBranch(command: Command): boolean {
  const line = joinedWords(command.argv);
  const isClone =
    programOf(command) === 'git' && /\bclone .*\bkubernetes-(sigs|incubator)\/kubespray(\.git)?\/?($| )/.test(line);
  return isClone && !/ (-b|--branch)[ =](?!master\b)/.test(line);
}

function pinOfGit({ argv, at, placement }: Command, inCheckout: boolean): Value<VersionRange> | undefined {
  const verb = argv.findIndex((word) => /^(clone|checkout|switch|reset)$/.test(word.value));
  if (verb === -1) return undefined;
  const words = argv.slice(verb + 1);
  if (argv[verb]?.value === 'clone') {
    if (!words.some((word) => NAMES_KUBESPRAY.test(word.value))) return undefined;
    const [branch] = flagValues(words, '-b', '--branch');
    return branch ? releaseOfRef(branch) : unknown('the default branch is cloned', { at });
  }
  if (words.some((word) => word.value === '--')) return undefined;
  const refs = words.filter((word) => !word.value.startsWith('-') && word.value !== '.').map(releaseOfRef);
  const release = refs.findLast(({ state }) => state === 'known');
  const folders = [placement.cwd ?? '', ...argv.slice(0, verb).map((word) => word.value)];
  if (folders.some((folder) => /kubespray[^/]*\/?$/.test(folder))) return release ?? refs.at(-1);
  return inCheckout ? release : undefined;
}
