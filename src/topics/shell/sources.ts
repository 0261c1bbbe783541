import { isDownload } from '../../artifacts/command.js';
import type { Mistake } from '../../artifacts/slip.js';
import { packageSources } from '../../installers/packages/sources.js';
import { anyHostOf } from '../../link/hosts.js';
import type { Model } from '../../link/model.js';
import { baseName } from '../../text/paths.js';
import { spanKey } from '../../text/span.js';
import { escapeRegExp, HOLE, type Text } from '../../text/text.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { uniqueBy } from '../../values/collections.js';
import { isKnown } from '../../values/value.js';
import { buildingSteps } from './steps.js';

const APT_SOURCE = /^\/etc\/apt\/sources\.list\.d\/[^/]+$/;
const OF_A_NODE = /kubernetes|k8s|docker|cri-o|libcontainers/;
const OFFICIAL = /https?:\/\/pkgs\.k8s\.io\/(\S*)/;
/** The part of a path that follows the version is left to the other checks. */
const OFFICIAL_PATH =
  /^((core|addons(:|%3A)\/cri-o)(:|%3A)?\/(stable|prerelease)(:|%3A)?\/[^/]+(\/build)?\/(deb|rpm)\b|[^/]*\uE000)/;

const DOCKER_SOURCE = /^\s*deb .*download\.docker\.com\/linux\/(ubuntu|debian)\/? +(\S+)(.*)/;
const SUITES = {
  ubuntu: /^(xenial|bionic|focal|jammy|noble)$/,
  debian: /^(stretch|buster|bullseye|bookworm|trixie)$/,
};

function inOptions(line: string): string | undefined {
  if (/^\s*deb +\[[^\]\uE000]*https?:[^\]\uE000]*$/.test(line)) return 'the `[` of the options is never closed';
  const [, list = '', next] = /^\s*deb +\[(.*?)\](.?)/.exec(line) ?? [];
  if (next === 'h') return 'apt needs a space after the `]`';
  const architecture = /\barch=(x86_64|aarch64)/.exec(list)?.[1];
  if (architecture !== undefined)
    return `apt knows \`amd64\` and \`arm64\`, and finds no packages for \`${architecture}\``;
  const slip = list.match(/[\w-]+(?==)/g)?.find((name) => nearest(name, ['signed-by']) && !/^signed-by$/i.test(name));
  return slip && `apt passes over the option \`${slip}\`${didYouMean('signed-by')}`;
}

function inSuite(line: string): string | undefined {
  const suite = /pkgs\.k8s\.io\/\S*\/deb\/? +((?:kubernetes-\w+|\/) +main)\s*$/.exec(line)?.[1];
  if (suite !== undefined) return `pkgs.k8s.io takes a \`/\` alone after the URL, and not \`${suite}\``;
  const [, system, release = '', rest = ''] = DOCKER_SOURCE.exec(line) ?? [];
  if (system === undefined) return undefined;
  if (SUITES[system === 'ubuntu' ? 'debian' : 'ubuntu'].test(release))
    return `\`${release}\` is no release of \`${system}\`, whose repository this is`;
  return /^\s*(main\s*)?$/.test(rest) && (rest.includes('main') || !release.includes(HOLE))
    ? "Docker's source needs the name of the system's release, and then `stable`"
    : undefined;
}

function inLine(line: string): string | undefined {
  const [type = '', ...rest] = line
    .replace(/\[.*?\]/, ' [] ')
    .trim()
    .split(/\s+/);
  const words = rest.filter((word) => word !== '[]');
  if (!/^(deb|\uE000)/.test(type))
    return /^(\[\]|https?:)/.test(type) ? 'a source of apt starts with `deb`' : undefined;
  if (/^https?:/.test(words[0] ?? '') && words.length === 1 && !line.trimEnd().endsWith(HOLE))
    return `apt needs ${OFFICIAL.test(line) ? 'a space and a `/`' : 'a suite'} after the URL`;
  return /pkgs\.k8s\.io\/\S*\/rpm\b/.test(line)
    ? 'this is the repository of rpm packages, and apt needs `deb`'
    : (inOptions(line) ?? inSuite(line));
}

function inUrl(text: Text): Mistake[] {
  const retired = text.match(/https?:\/\/(apt|yum)\.dockerproject\.org/)?.whole;
  if (retired)
    return [
      {
        at: retired.at,
        message: "this repository of Docker's was taken down; its packages are at download.docker.com",
      },
    ];
  const { whole, groups: [, path] = [] } = text.match(OFFICIAL) ?? {};
  if (
    !whole ||
    !path ||
    path.length < 4 ||
    path.value
      .split('/')
      .slice(0, 3)
      .some((part) => part.includes(HOLE) && !/^v?\uE000/.test(part))
  )
    return [];
  if (!OFFICIAL_PATH.test(path.value))
    return path.hasHoles || /[${]/.test(path.value)
      ? []
      : [
          {
            at: whole.at,
            message: 'pkgs.k8s.io has no such path; its repositories are `core:/stable:/vX.Y/deb/` and `rpm/`',
          },
        ];
  const minor = /^core[^/]*\/stable[^/]*\/(v?1\.\d+(\.\d+)?)\/deb\/Release\.key/.exec(path.value)?.[1];
  return minor !== undefined && !/^v1\.\d+$/.test(minor)
    ? [{ at: whole.at, message: `there is no key under \`${minor}\`; the folder is a \`v\` with two numbers` }]
    : [];
}

/** The lines of a file, less the sections that yum is told to pass over and that no step switches on. */
function linesInUse(text: Text, isNamed: (words: RegExp) => boolean): Text[] {
  const sections: Text[][] = [[]];
  for (const line of text.lines()) {
    if (/^\s*\[[\w.-]+\]\s*$/.test(line.value)) sections.push([]);
    sections.at(-1)?.push(line);
  }
  const isOff = (lines: readonly Text[]): boolean =>
    lines.some(({ value }) => /^\s*enabled ?= ?(0|false|no)\s*$/i.test(value)) &&
    !isNamed(new RegExp(`enable.*${escapeRegExp(lines[0]?.value.trim().slice(1, -1) ?? '')}`));
  return sections.filter((lines) => !isOff(lines)).flat();
}

/** Sources of a node's packages that the package manager refuses or never reads. */
export function invalidSources(model: Model): Mistake[] {
  const events = uniqueBy(model.of(buildingSteps), ({ at }) => spanKey(at));
  const reported = new Set(
    model
      .of(packageSources)
      .flatMap(({ folder, placement }) =>
        folder && isKnown(folder) && !/^v1\.\d\d$/.test(folder.value) ? placement.flow : [],
      ),
  );
  return events.flatMap((event): Mistake[] => {
    // A source with the same wrong version has a rule of its own.
    if (event.kind === 'command')
      return isDownload(event.command) && !reported.has(event.placement.flow) ? event.command.argv.flatMap(inUrl) : [];
    if (event.kind !== 'write' || !event.file) return [];
    const { destination, file, at } = event;
    const isForApt = APT_SOURCE.test(destination);
    const lines =
      isForApt || destination.startsWith('/etc/yum.repos.d/')
        ? linesInUse(file.text, (words) => anyHostOf(model, event).names(words)).filter(
            ({ value }) => !/^\s*#/.test(value) && OF_A_NODE.test(value),
          )
        : [];
    if (
      lines.length > 0 &&
      !/\.(list|sources|repo|gpg|asc|bak|save)$|\uE000$/.test(destination) &&
      !anyHostOf(model, event).names(/^(mv|cp) .*(sources\.list|repos)\.d/)
    )
      return [
        {
          at,
          message: `${isForApt ? 'apt' : 'yum'} does not read \`${baseName(destination)}\`, whose name does not end in \`.${isForApt ? 'list' : 'repo'}\``,
        },
      ];
    return lines.flatMap((line) => {
      // Ansible joins a source that is wrapped over two lines.
      const isWrapped = file.lacksExecuteBit !== true && /^deb[^:\n]*\n/.test(file.text.value);
      const message = destination.endsWith('.list') && !isWrapped ? inLine(line.value) : undefined;
      if (/^\s*baseurl ?=.*pkgs\.k8s\.io\/\S*\/deb\b/.test(line.value))
        return { at: line.at, message: 'this is the repository of deb packages, and yum needs `rpm`' };
      return message === undefined ? inUrl(line) : { at: line.at, message };
    });
  });
}
