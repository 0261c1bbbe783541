import { coreRange } from '../../installers/kubespray/ansible-pins.js';
import type { Model } from '../../link/model.js';
import type { VersionRange } from '../../values/version.js';

const MAY_PIN =
  /(^|\/)(requirements[^/]*\.(txt|in)|pyproject\.toml|Pipfile|(Docker|Container)file(\.[\w-]+)?|[^/]+\.[Dd]ockerfile|Makefile|Vagrantfile|[^/]+\.(md|sh)|[^/]*(vars|compose|-ci|travis|environment)\.ya?ml|workflows\/[^/]+|\.tool-versions|README[^/]*)$/;
/** As pip takes it, or quoted after `=` as in a Pipfile. */
const REQUIREMENT = /\b(ansible(?:[-_]core|-base)?) *(?:= *["'])?([=<>~]=? ?["']?\d[\d.*,=<>~ ]*)/gi;
/** In a variable, the tag of an image, the name of a package or a guide. */
const RELEASE = /\bansible(?:[-_ ](?:core|base|playbook|version)|\.version)?[ :=@"'`*|([-]{1,8}v?(2\.\d+)[\d.x]*/gi;
/** On the line of a release, these leave later ones open. */
const OR_LATER =
  /\d *\+|>|≥|\b(later|newer|higher|above|greater|least|min\w*|since|from (ansible|version)|and up)\b|_min|min_|以上|이상|выше/i;
const INSTALLS_ANSIBLE = /\b(install|add)\b(?:[^\n&;]|\\\n){0,300}\sansible(?![\w./-])|ansible_local/;
/** Neither their packages nor their Python give a release after 2.13. */
const OLD_SYSTEM =
  /(?:^FROM|\bbox\w* *=).{0,60}(centos[:/-]?[67]|ubuntu[:/-]?(1[468]|20)\.?04|trusty|xenial|bionic|focal|fedora:[23][0-5]|debian[:/-]?(9|10)|stretch|buster|python:(2|3\.[5-8]\b))/im;
/** A requirement whose release is a variable of a shell, a Dockerfile, make or Jinja, perhaps with a default. */
const THROUGH_VARIABLE = /\b(ansible(?:[-_]core|-base)?[=<~]=)["']?(?:\$[{(]?|\{\{ *)(\w+)(?::?-(\d[\d.]*))?/gi;

/** Puts the numbers that a file gives its variables into its requirements. */
function withReleases(content: string): string {
  return content.replace(THROUGH_VARIABLE, (whole, lead: string, name: string, fallback: string | undefined) => {
    const assignment = new RegExp(
      String.raw`^(?:[^#\n]*[ \t])?${name}(?: *[:?]?= *|:? +)["']?(?:\$\{\w+:?-)?(\d[\d.]*)`,
      'm',
    );
    const release = assignment.exec(content)?.[1] ?? fallback;
    return release === undefined ? whole : lead + release;
  });
}

/** The releases of ansible-core that the repository asks for, anywhere. */
export function pinnedRanges({ repository }: Model): VersionRange[] {
  return repository.paths
    .filter((path) => MAY_PIN.test(path))
    .flatMap((path) => {
      const written = repository.read(path)?.content ?? '';
      if (!/ansible/i.test(written)) return [];
      const content = withReleases(written);
      const named = content.split('\n').flatMap((line) => (OR_LATER.test(line) ? [] : [...line.matchAll(RELEASE)]));
      return [
        ...[...content.matchAll(REQUIREMENT)].map(([, name = '', specifier = '']) =>
          coreRange(name, specifier.replace(/["']/, '')),
        ),
        ...named.map(([, version = '']) => coreRange('ansible', `==${version}`)),
        ...(OLD_SYSTEM.test(content) && INSTALLS_ANSIBLE.test(content) ? [coreRange('ansible-core', '<2.14')] : []),
      ];
    });
}
