import { defineRule } from '../../src/engine/rule.js';
import { assignments, has, knownVariables, nameMeantBy, type Release } from '../../src/subjects.js';
import { didYouMean } from '../../src/text/wording.js';
import { getOrCreate } from '../../src/values/collections.js';
import { getText, hasMembers } from '../../src/values/data.js';
import { isKnown } from '../../src/values/value.js';
import { nameRewordedAs } from './shared/reworded.js';

/** Shorter names resemble each other by chance. */
const MIN_LENGTH = 9;
const SHORT_WORD = 3;

/** `sftp_enabled` and `ftp_enabled` are no slips for `ntp_enabled`: a short word with other letters is another word. */
function swapsShortWord(name: string, meant: string): boolean {
  const [ours = [], theirs = []] = [name, meant].map((each) => each.toLowerCase().split(/[-_]/));
  const hasLettersOf = (word: string, other: string): boolean =>
    other.split('').every((letter) => word.includes(letter));
  const isOther = (word: string, other = ''): boolean =>
    Math.min(word.length, other.length) <= SHORT_WORD && !hasLettersOf(word, other) && !hasLettersOf(other, word);
  return ours.length === theirs.length && ours.some((word, index) => isOther(word, theirs[index]));
}

const namesByTag = new Map<Release | undefined, readonly string[]>();

function namesReadBy(tag: Release | undefined): readonly string[] {
  return getOrCreate(namesByTag, tag, () =>
    [...knownVariables()].flatMap(([name, lifetime]) =>
      lifetime && tag !== undefined && has(tag, lifetime) ? name : [],
    ),
  );
}

export default defineRule({
  id: 'kubespray/misspelt-variable',
  level: 'warning',
  summary: 'no release of kubespray reads this variable, and one with nearly that name exists',
  details:
    'Ansible accepts any variable, so a slip in a name is ignored, and so is a name in other words, such as `nginx_ingress_enabled`. The rule is quiet when the repository or its copy of kubespray uses the name itself, and when the variable that it resembles is set in the same file. It is advice where the value is empty, or holds anyway.',
  symptom: 'The setting has no effect and the default applies.',
  remedy: 'Correct the name.',
  evidence: ['kubernetes-sigs/kubespray docs/ansible/vars.md@v2.31.0'],
  on: assignments,
  check({ definition: { name, value }, settings, isUsedHere, isUsedInCopy }, { report }) {
    if (
      name.length < MIN_LENGTH ||
      !/[-_]/.test(name.value) ||
      name.value.startsWith('ansible_') ||
      knownVariables().has(name.value)
    )
      return;
    const names = namesReadBy(settings.release.releases.at(-1));
    const slip = nameMeantBy(name.value, names);
    const isSlip = slip !== undefined && !swapsShortWord(name.value, slip);
    const meant = isSlip ? slip : nameRewordedAs(name.value, names);
    if (meant === undefined || isUsedHere() || isUsedInCopy()) return;
    // Such a name may be a note or another tool's, and nothing is lost where both say the same.
    const saysSame = settings.is(meant, getText(value)?.value ?? '');
    if (!isSlip && isKnown(saysSame) && saysSame.value) return;
    const other = settings.definition(meant);
    if (isKnown(other) && other.value.name.at.file === name.at.file) return;
    const isEmpty = value.type !== 'scalar' && !hasMembers(value);
    const isOn = settings.flag(meant);
    const staysOff = getText(value)?.value === 'false' && isKnown(isOn) && !isOn.value;
    const losesNothing = isEmpty || staysOff || (isKnown(saysSame) && saysSame.value);
    report({
      at: name,
      level: losesNothing ? 'info' : 'warning',
      message: `kubespray has no variable \`${name.value}\`${didYouMean(meant)}`,
    });
  },
});
