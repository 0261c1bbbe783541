import { codeOf } from '../../artifacts/references.js';
import type { Model } from '../../link/model.js';
import { isProse, isVagrantfile } from '../../text/paths.js';
import type { Guard } from '../../values/guard.js';

const FAMILIES = [
  /ubuntu|debian|xenial|bionic|focal|jammy|noble|raspbian/i,
  /centos|red ?hat|rhel|rocky|alma|fedora|oracle ?linux|amzn|amazon ?linux/i,
];
const CHOOSES_IMAGE = /\.(tf|tfvars|pkr\.hcl)$/;
const TESTS_SYSTEM = /^ansible_(facts\W+)?(os_family|distribution)\W* (==|in) [^()]*$/;

/** The one family of systems that the repository makes machines of, unless a guide offers another too. */
function ownFamily({ files }: Model): RegExp | undefined {
  const makers = files.filter(({ path }) => isVagrantfile(path) || CHOOSES_IMAGE.test(path));
  const guides = files.filter(({ path }) => isProse(path) && !path.includes('/'));
  const made = FAMILIES.filter((family) => makers.some(({ content }) => family.test(codeOf(content))));
  const offered = FAMILIES.filter((family) => guides.some(({ content }) => family.test(content)));
  return new Set([...made, ...offered]).size === 1 ? made[0] : undefined;
}

/** Whether a step is only for a family of systems that none of the machines has. */
export function isForOtherSystem(guards: readonly Guard[], model: Model): boolean {
  return guards.some(
    ({ condition, arm }) =>
      arm === 0 &&
      TESTS_SYSTEM.test(condition) &&
      !condition.includes(' or ') &&
      FAMILIES.some((family) => family.test(condition)) &&
      model.of(ownFamily)?.test(condition) === false,
  );
}
