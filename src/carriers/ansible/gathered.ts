import type { PlayFault } from '../../artifacts/review.js';
import type { Read } from '../../syntax/jinja/reads.js';
import { baseName } from '../../text/paths.js';
import { escapeRegExp } from '../../text/text.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { own, wordList } from '../../values/collections.js';
import { getTexts } from '../../values/data.js';
import type { Workspace } from '../workspace.js';
import type { Context, Target } from './context.js';
import { mentionsIn } from './mentions.js';
import type { Use } from './review-uses.js';
import { taskOf } from './task.js';

/** The facts that installs read, without their `ansible_`. Every Linux host gives them once facts are gathered. */
export const GATHERED_FACTS =
  wordList(`all_ipv4_addresses all_ipv6_addresses architecture cmdline date_time default_ipv4 default_ipv6 devices
  distribution distribution_major_version distribution_release distribution_version dns domain env fqdn hostname interfaces kernel lsb machine
  memtotal_mb memory_mb mounts nodename os_family pkg_mgr processor_cores processor_count processor_vcpus selinux service_mgr
  swaptotal_mb swapfree_mb system user_dir user_gid user_id user_uid virtualization_type`);

/** Other names that Ansible gives a meaning, and that are only a letter or two from one of those. */
const OTHER_FACTS = wordList(
  'distribution_minor_version memfree_mb machine_id user_gecos processor_nproc virtualization_role user_shell systemd',
);

const ADDRESS_KEYS = wordList(
  'address alias broadcast gateway interface macaddress mtu netmask network prefix type scope metric',
);
export const INTERFACE_NAME = /^(eth|en[ops]|wlan|bond|tailscale|wg)\d\w*$/;

/** The values that a fact has on the systems that clusters run on. */
export const FACT_VALUES: Readonly<Record<string, readonly string[]>> = {
  os_family: wordList('Debian RedHat Suse Archlinux Alpine Flatcar'),
  distribution: wordList('Ubuntu Debian CentOS RedHat Rocky AlmaLinux Fedora Amazon OracleLinux Archlinux Alpine'),
  system: wordList('Linux Darwin'),
  architecture: wordList('x86_64 aarch64 armv7l'),
};

/** Names that people take for facts, with what Ansible calls them. */
const MADE_UP: readonly (readonly [RegExp, string])[] = [
  [/^((default_|host_)?(ip|ipv4)(_?addr(ess)?)?)$/, 'ansible_default_ipv4.address'],
  [/^(inventory_hostname|hosts)$/, 'inventory_hostname'],
  [/^fact$/, 'ansible_facts'],
  [/^playbook_dir$/, 'playbook_dir'],
  [/^inventory_dir$/, 'inventory_dir'],
  [/^user_?name$/, 'ansible_user'],
  [/^(user_)?home$/, 'ansible_user_dir'],
  [/^arch$/, 'ansible_architecture'],
  [/^(os|distro|os_distribution)$/, 'ansible_distribution'],
  [/^((distribution|lsb)_)?codename$/, 'ansible_distribution_release'],
];
/** Variables that are no facts, and that have their prefix. */
const OF_A_CONNECTION = wordList('user host ssh_user ssh_host facts play_hosts');
/** Other names with a meaning that are a letter from one of those. */
const NEAR_A_CONNECTION = /^(su_user|hosts?|users?|ssh_port|scp_\w+)$/;
const LSB_KEYS = wordList('codename description id major_release release');
/** Facts that only a module of their own gathers. */
const GATHERED_BY: Readonly<Record<string, string>> = { services: 'service_facts', packages: 'package_facts' };

/** The fact that a read takes, through `ansible_NAME`, `ansible_facts` or `hostvars`, and the members after it. */
export function factOf({
  name,
  members,
}: Pick<Read, 'name' | 'members'>): { fact: string; rest: Read['members'] } | undefined {
  const [first, ...rest] = name === 'hostvars' ? members.slice(1) : [name, ...members];
  if (first !== 'ansible_facts')
    return first?.startsWith('ansible_') ? { fact: first.slice('ansible_'.length), rest } : undefined;
  return rest[0] === undefined ? undefined : { fact: rest[0], rest: rest.slice(1) };
}

function mayRemember(workspace: Workspace): boolean {
  return workspace.hasText(/^[^#;\n]*(fact_caching *=|ANSIBLE_CACHE_PLUGIN)/m);
}

/** Whether a host may start this playbook with facts: from a cache, or from a playbook before it on one command line. */
export function mayHaveEarlierFacts({ run, placement }: Context): boolean {
  const { workspace } = run.unwrapper;
  const name = escapeRegExp(baseName(placement.flow.entry.path));
  const follows = new RegExp(
    `ansible-playbook.*(?<!(-i|-e|-vars) \\S*)\\.ya?ml +(\\S*/)?${name}|(import_playbook|include):.*(${name}|\\{\\{)`,
  );
  return workspace.shared(mayRemember) || workspace.hasText(follows);
}

function isUngathered(target: Target, { turn }: Use, context: Context): boolean {
  const { run } = context;
  const hasGathered = ({ facts }: Target): boolean => facts.gatheredAt !== undefined && facts.gatheredAt <= turn;
  // A stand-in may be any host.
  const isGathered = run.targets.some(
    (other) => (other === target || !target.host || !other.host) && hasGathered(other),
  );
  if (isGathered || context.isAlone || context.isDormant || target.facts.openBecause !== undefined) return false;
  const hasSetup = run.progress.visits
    .slice(0, turn)
    .some(({ data }) => /^(setup|gather_facts)$/.test(taskOf(data)?.module ?? ''));
  return !hasSetup && !run.hasUnseenPlays && !mayHaveEarlierFacts(context);
}

/** A fact that no host has, or that nothing has gathered from this one. `target` is the host that it is read from. */
export function gatheredFaultsOf(use: Use, context: Context, target: Target | undefined): PlayFault[] {
  const { fact = '', rest = [] } = factOf(use) ?? {};
  const fault = (message: string): PlayFault[] => {
    const { assigned, optional } = mentionsIn(context.run.unwrapper.workspace);
    const isOwn = assigned.has(`ansible_${fact}`) || (use.isConditional && optional.has(`ansible_${fact}`));
    return isOwn ? [] : [{ kind: 'undefined-variable', at: use.at, message }];
  };
  if (fact === '' || use.isOptional) return [];
  if (fact.startsWith('ansible_') && fact !== 'ansible_local')
    return fault(`the keys of \`ansible_facts\` have no prefix${didYouMean(fact.replace('ansible_', ''))}`);
  const { workspace } = context.run.unwrapper;
  const module = own(GATHERED_BY, fact);
  if (module !== undefined) {
    const isGathered = workspace.hasText(new RegExp(module));
    return isGathered || use.isConditional || context.target.facts.openBecause !== undefined
      ? []
      : fault(`the fact \`${fact}\` is undefined, since no task runs \`${module}\``);
  }
  const isAmongFacts = [use.name, use.members[1]].includes('ansible_facts');
  const real =
    isAmongFacts && /^(host|user)$/.test(fact) ? `ansible_${fact}` : MADE_UP.find(([names]) => names.test(fact))?.[1];
  const { spoken, optional } = mentionsIn(workspace);
  if (
    real !== undefined &&
    fact !== 'default_ipv4' &&
    (isAmongFacts || !(spoken.has(`ansible_${fact}`) || optional.has(`ansible_${fact}`)))
  )
    return fault(`Ansible has no fact \`${fact}\`${didYouMean(real)}`);
  if (fact === 'env' && /^(home|user|path)$/.test(rest[0] ?? ''))
    return fault(`the environment has no \`${rest[0] ?? ''}\`${didYouMean(rest[0]?.toUpperCase())}`);
  if (fact === 'lsb' && rest[0] !== undefined && nearest(rest[0], LSB_KEYS) && !LSB_KEYS.includes(rest[0]))
    return fault(`\`lsb\` has no \`${rest[0]}\`${didYouMean(nearest(rest[0], LSB_KEYS))}`);
  const variable =
    OF_A_CONNECTION.includes(fact) || NEAR_A_CONNECTION.test(fact)
      ? undefined
      : OF_A_CONNECTION.find(
          (other) => nearest(`a_${fact}`, [`a_${other}`]) && Math.abs(other.length - fact.length) < 2,
        );
  if (variable !== undefined)
    return fault(`Ansible has no variable \`ansible_${fact}\`${didYouMean(`ansible_${variable}`)}`);
  const isInterface = INTERFACE_NAME.test(fact);
  if (!isInterface && !GATHERED_FACTS.includes(fact)) {
    const meant =
      OTHER_FACTS.includes(fact) || fact.length < 5
        ? undefined
        : (nearest(fact, GATHERED_FACTS) ??
          GATHERED_FACTS.find((other) => other.split('_').sort().join() === fact.split('_').sort().join()));
    return meant === undefined ? [] : fault(`Ansible has no fact \`${fact}\`${didYouMean(meant)}`);
  }
  const key = isInterface ? (rest[0] === 'ipv4' ? rest[1] : undefined) : fact === 'default_ipv4' ? rest[0] : undefined;
  if (key !== undefined && !ADDRESS_KEYS.includes(key))
    return fault(`an address has no \`${key}\`${didYouMean(nearest(key, ADDRESS_KEYS) ?? 'address')}`);
  if (isInterface && /^(address|ip4?)$/.test(rest[0] ?? ''))
    return fault(`an interface has no \`${rest[0] ?? ''}\`${didYouMean('ipv4.address')}`);
  const isTested = [
    ...getTexts(use.visit.data, 'when').map(({ value }) => value),
    ...context.placement.guards.map(({ condition }) => condition),
  ].some((text) => /defined/.test(text) && text.includes(fact));
  if (!target || isTested || use.isConditional || !isUngathered(target, use, context)) return [];
  const whose = target === context.target || !target.host ? '' : ` from \`${target.host.name}\``;
  return fault(`the fact \`${fact}\` is undefined, since no play has gathered facts${whose} by then`);
}
