import { EMPTY_ENVIRONMENT, UNSEEN_ENVIRONMENT, withVariables } from '../../artifacts/command.js';
import { asUser, guardedBy, type Machine, type MachineAddress, type Placement } from '../../artifacts/placement.js';
import { codeOf } from '../../artifacts/references.js';
import { CHECKOUT, findInRepository } from '../../artifacts/repository-path.js';
import { parseRuby } from '../../syntax/ruby/index.js';
import { asOneWord } from '../../syntax/shell/holes.js';
import { splitWords } from '../../syntax/shell/words.js';
import { baseName, folderOf, joinPath } from '../../text/paths.js';
import { spanKey } from '../../text/span.js';
import { HOLE, escapeRegExp, type Text } from '../../text/text.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { groupBy, only, own, uniqueBy } from '../../values/collections.js';
import { get, getEntries, getText, isHole, itemsOrSelf, type Data } from '../../values/data.js';
import { unknown, valueOf } from '../../values/value.js';
import type { Carrier } from '../carrier.js';
import { peek } from '../commands/files.js';
import { copyInto } from '../copy.js';
import { literal } from '../evaluated.js';
import { commandOf } from '../steps.js';
import type { Unwrapper } from '../unwrapper.js';
import { AnsibleProvisioners } from './ansible.js';
import { noteClashes } from './clashes.js';
import { provisionByPlugin } from './installer-plugin.js';
import { Interpreter } from './interpreter.js';
import type { Setting } from './scope.js';
import { ofProvider, specsOf } from './specs.js';
import { rubyText } from './value.js';

/** The address of the first interface of every VirtualBox machine. */
const VIRTUALBOX_NAT_ADDRESS = '10.0.2.15';

/** Another interpreter's `#!` line, or a statement of PowerShell, which runs inline text on Windows. */
const OTHER_LANGUAGE =
  /^#!(?!.*sh\b)|^(?!#!)(?:[^]*\n)?[ \t]*(if *\([-\w (]*|\$\w+ *= *\(?)?[A-Z][a-z]+-[A-Z][a-z]\w+( +[-"'$.\w]|\)|\n)/;
const PLUGIN_SETTING = /^hostmanager\./;
/** Any other provisioner may touch anything. */
const TOUCHED_BY = { hostmanager: '/etc/hosts', hosts: '/etc/hosts', docker: 'docker', podman: 'podman' };

/** Brings up each machine of a Vagrantfile and runs its provisioners. */
export const vagrantCarrier: Carrier = {
  name: 'Vagrantfile',
  file({ path, text: given, placement: outer }, unwrapper) {
    if (path === undefined || !/^vagrantfile$/i.test(baseName(path))) return false;
    // A script may edit its user's options in, and one who gives none gets the file as it is.
    const { workspace } = unwrapper;
    const text = (workspace.takesDefaults && given.hasHoles ? workspace.textOf(path) : undefined) ?? given;
    const host = { ...outer, cwd: folderOf(path) };
    const common = new Interpreter(host, unwrapper).run(parseRuby(text).tree);
    const named = groupBy(
      common.filter(({ name }) => name === 'vm.define'),
      (define) => literal(define.args[0]) ?? define,
    );
    const definitions = named.size > 0 || common.length === 0 ? [...named.values()] : [[]];
    const guests = definitions.map((defines, index) => {
      const [define] = defines;
      const direct = [...common, ...defines.flatMap(({ inner }) => inner)];
      const settings = [...direct, ...ofProvider(direct).filter(({ name }) => name.startsWith('vm.'))];
      const name = getText(define?.args[0]) ?? text.slice(0, 1).rewritten('default');
      return {
        name,
        settings,
        machine: { ...machineOf(settings, define, text, index), label: name.value.replaceAll(HOLE, '*') },
      };
    });
    noteClashes(guests, host, unwrapper);
    const ansible = new AnsibleProvisioners(guests, host, unwrapper);
    for (const guest of guests) {
      const { machine, settings } = guest;
      unwrapper.found.machines.push(machine);
      let placement: Placement = { ...outer, machine, shares: sharesOf(settings, host, unwrapper) };
      for (const setting of settings) {
        const atEveryBoot = literal(optionOf(setting, 'run')) === 'always' || setting.name.startsWith('trigger.');
        const inner = guardedBy({ ...placement, atEveryBoot }, ...setting.guards);
        if (setting.name.startsWith('trigger.') && isFor(guest.name, setting)) trigger(setting, host, inner, unwrapper);
        if (PLUGIN_SETTING.test(setting.name)) recordPlugin(setting, inner, unwrapper);
        if (setting.name !== 'vm.provision' || isRunByHand(setting)) continue;
        if (/^ansible(_local)?$/.test(typeOf(setting))) ansible.run((name) => optionOf(setting, name), guest, inner);
        else placement = { ...placement, shares: provision(setting, host, inner, unwrapper).shares };
      }
    }
    ansible.finish();
    const byHand = guests.flatMap(({ settings }) => settings.filter(isRunByHand));
    for (const setting of uniqueBy(byHand, ({ source }) => spanKey(source.at))) runByHand(setting, host, unwrapper);
    return true;
  },
};

function isRunByHand(setting: Setting): boolean {
  return setting.name === 'vm.provision' && literal(optionOf(setting, 'run')) === 'never';
}

/** `--provision-with` runs the script on whichever machine the user names, with what the Vagrantfile gives it. */
function runByHand(setting: Setting, host: Placement, unwrapper: Unwrapper): void {
  const path = getText(optionOf(setting, 'path'));
  const script = path && typeOf(setting) === 'shell' ? peek(unwrapper, path, host) : undefined;
  if (!script) return;
  const placement = { flow: { ...host.flow, entry: script.text.at.file }, guards: [] };
  runShell((name) => optionOf(setting, name), host, placement, unwrapper);
}

/** An option may be an argument, or be set in the block. */
function optionOf({ args, inner }: Setting, name: string): Data | undefined {
  return inner.findLast((setting) => setting.name === name)?.args[0] ?? get(args.at(-1), name);
}

function typeOf(provisioner: Setting): string {
  return literal(optionOf(provisioner, 'type') ?? provisioner.args[0]) ?? '';
}

function machineOf(settings: readonly Setting[], define: Setting | undefined, file: Text, index: number): Machine {
  const all = (name: string): Setting[] => settings.filter((setting) => setting.name === name);
  const networks = all('vm.network').filter(({ args }) => /^(private|public)_network$/.test(literal(args[0]) ?? ''));
  const addresses = networks.map((network): MachineAddress => {
    const ip = getText(optionOf(network, 'ip'));
    return { address: ip ? valueOf(ip) : unknown('given by DHCP', { at: network.source.at }), kind: 'interface' };
  });
  // Vagrant takes the first provider that is configured.
  const [provider] = all('vm.provider');
  const isVirtualBox = provider
    ? literal(provider.args[0]) === 'virtualbox'
    : !/VAGRANT_DEFAULT_PROVIDER.{1,9}= *["'](?!virtualbox)/.test(file.value);
  const movesNat = /--natnet1|vm\.base_address/.test(file.value);
  const hostname = getText(settings.findLast(({ name }) => /^vm\.host_?name$/.test(name))?.args[0]);
  const fleet = file.at.file.path;
  return {
    id: `vagrant:${fleet}:${index}`,
    name: hostname ? valueOf(hostname) : unknown('named by its box'),
    hostname,
    at: (define?.source ?? file.slice(0, 1)).at,
    addresses: [...addresses, { address: unknown("on the provider's own network"), kind: 'interface' }],
    groups: [],
    specs: specsOf(settings),
    fleet,
    sharedNatAddress: isVirtualBox && networks.length > 0 && !movesNat ? VIRTUALBOX_NAT_ADDRESS : undefined,
    repeated: define?.repeated,
  };
}

/** Vagrant refuses to start without the host's side of a synced folder, and git keeps no empty one. */
function noteMissingShare({ args, guards }: Setting, host: Placement, { workspace, record }: Unwrapper): void {
  const [source, options] = [getText(args[0]), args[2]];
  if (!source || guards.length > 0 || !/^(\.\/)?\w[\w./-]*$/.test(source.value)) return;
  if (get(options, 'create') ?? get(options, 'disabled') ?? (options && isHole(options))) return;
  const full = joinPath(host.cwd ?? '', source.value);
  const { repository } = workspace;
  const mayBeMade = new RegExp(`(mkdir|clone|[Cc]reate|make|ln |New-Item|tar |unzip).*${escapeRegExp(baseName(full))}`);
  if (repository.reveal(full) || repository.submodules.size > 0) return;
  if (workspace.hasText(mayBeMade)) return;
  const message = `the repository has no folder \`${source.value}\` to sync; add it, or give \`create: true\``;
  record.slip({ kind: 'missing upload', at: source.uses.at(-1) ?? source.at, placement: host, message });
}

function sharesOf(settings: readonly Setting[], host: Placement, unwrapper: Unwrapper): Placement['shares'] {
  const { workspace } = unwrapper;
  return settings.flatMap((setting) => {
    const { name, args } = setting;
    if (name === 'vm.synced_folder') noteMissingShare(setting, host, unwrapper);
    const [source, target] = name === 'vm.synced_folder' ? args.map(literal) : [];
    const path = source === undefined ? undefined : findInRepository(workspace.repository, source, host);
    return path === undefined || target === undefined ? [] : [{ path, target }];
  });
}

/** Gives the placement as later provisioners find it. */
function provision(setting: Setting, host: Placement, placement: Placement, unwrapper: Unwrapper): Placement {
  const option = (name: string): Data | undefined => optionOf(setting, name);
  const type = typeOf(setting);
  if (type === 'shell') runShell(option, host, asUser(placement, userOf(option('privileged'))), unwrapper);
  const plugin = unwrapper.workspace.vocabulary.all('vagrant').find(({ provisioner }) => provisioner === type);
  if (plugin) provisionByPlugin(plugin, option, setting.source, placement, unwrapper);
  else if (!/^(shell|file|reload)$/.test(type)) recordPlugin(setting, placement, unwrapper);
  if (type === 'reload' || literal(option('reboot')) === 'true')
    unwrapper.run(commandOf(['reboot'], setting.source.at, placement));
  const [source, target] = [getText(option('source'))?.value, getText(option('destination'))?.value];
  if (type !== 'file' || source === undefined || target === undefined) return placement;
  const path = findInRepository(unwrapper.workspace.repository, source, host);
  // The Vagrantfile or an earlier step may make the source.
  if (path === undefined) unwrapper.record.write(target, { at: setting.source.at, placement });
  return path === undefined ? placement : copyInto({ path, target }, placement, unwrapper);
}

function userOf(privileged: Data | undefined): string | undefined {
  return privileged ? own({ true: 'root', false: 'vagrant' }, literal(privileged) ?? '') : 'root';
}

/** A plugin or a provisioner that we do not follow. */
function recordPlugin(setting: Setting, placement: Placement, unwrapper: Unwrapper): void {
  const name = setting.name === 'vm.provision' ? typeOf(setting) : setting.name.replace(/\..*/, '');
  const touched = own(TOUCHED_BY, name);
  unwrapper.record.opaque({
    at: setting.source.at,
    placement,
    what: `Vagrant's \`${name}\``,
    words: touched === undefined ? undefined : () => touched,
  });
}

function isFor({ value }: Text, trigger: Setting): boolean {
  const names = itemsOrSelf(optionOf(trigger, 'only_on')).map(literal);
  return names.length === 0 || names.some((name) => name === undefined || name === value || name.startsWith('/'));
}

function trigger(setting: Setting, host: Placement, placement: Placement, unwrapper: Unwrapper): void {
  const actions = setting.args.flatMap(itemsOrSelf);
  if (!actions.some((action) => /^(up|provision|provisioner_run)$/.test(literal(action) ?? ''))) return;
  for (const { name, args, guards } of setting.inner) {
    const where = guardedBy(name === 'run' ? host : placement, ...guards);
    // On Windows, the host's script is PowerShell's.
    if (name === 'run' && where.guards.some(({ condition, arm }) => arm === 0 && /^[\w:.]*windows\?/i.test(condition)))
      continue;
    if (name === 'run' || name === 'run_remote') runShell((key) => get(args[0], key), host, where, unwrapper);
  }
}

/** Vagrant looks for a provisioner's script before it starts any machine, so no step can make it. */
function noteMissingScript(
  path: Text,
  host: Placement,
  placement: Placement,
  { workspace: { repository }, record }: Unwrapper,
): void {
  const full = joinPath(host.cwd ?? '', path.value);
  if (/^[a-z][\w./-]* \S/.test(path.value) && !path.hasHoles && !repository.reveal(full)) {
    const message =
      'Vagrant takes all of this for the path of a script; use `inline` for a command, and `args` for arguments';
    record.slip({ kind: 'missing upload', at: path.at, placement, message });
  }
  if (!/^[\w.][\w./-]*\.(ba)?sh$/.test(path.value) || full.startsWith('..') || repository.reveal(full)) return;
  const name = baseName(full);
  const beside = repository.children(folderOf(full)).map(baseName);
  const meant = nearest(name, beside) ?? only(repository.named(name)) ?? nearest(full, repository.paths);
  const isMadeByRuby =
    path.at.file.content.split(name).length > 2 && /File\.(write|open|exist)/.test(path.at.file.content);
  if (isMadeByRuby || (meant === undefined && (placement.guards.length > 0 || repository.submodules.size > 0))) return;
  record.slip({
    kind: 'missing upload',
    subject: name,
    // The script that is not found may be all that shows the install.
    isOfInstall: meant !== undefined && /k[38]s|kube/i.test(`${path.at.file.content} ${meant}`),
    at: path.at,
    placement,
    message: `there is no script \`${path.value}\`${didYouMean(meant)}`,
  });
}

/** Some name their own scripts by the place where they keep the repository, or by its address on GitHub. */
function committedAs({ value }: Text, { workspace: { repository } }: Unwrapper): string | undefined {
  const [, rest] = /^(?:~|\/home|\/Users|https:\/\/raw\.githubusercontent\.com(?:\/[^/]+){3})\/(.+)/.exec(value) ?? [];
  const steps = rest?.split(/\/+/) ?? [];
  const paths = value.startsWith('https:') ? [steps] : steps.slice(0, -1).map((_, index) => steps.slice(index));
  const found = paths.map((path) => path.join('/')).find((path) => repository.has(path));
  return found === undefined ? undefined : joinPath(CHECKOUT, found);
}

function runShell(
  option: (name: string) => Data | undefined,
  host: Placement,
  placement: Placement,
  unwrapper: Unwrapper,
): void {
  const [given, variables, path] = [option('args'), option('env'), getText(option('path'))];
  const args =
    given?.type === 'list'
      ? given.items.map((item) => asOneWord(rubyText(item)))
      : given
        ? splitWords(rubyText(given))
        : [];
  const base = variables && isHole(variables) ? UNSEEN_ENVIRONMENT : EMPTY_ENVIRONMENT;
  const env = withVariables(
    base,
    getEntries(variables).map(({ key, value }) => ({ name: key, value: rubyText(value) })),
  );
  const committed = path && committedAs(path, unwrapper);
  const isFetched = path !== undefined && committed === undefined && /^https?:/.test(path.value);
  const text = path ? unwrapper.open(committed ?? path.value, host)?.text : getText(option('inline'));
  // A copy of an installer's script stands for the original.
  const origin = path && text && unwrapper.workspace.vocabulary.originOfCopy(text.value);
  const url = isFetched ? path : origin && path.rewritten(origin);
  if (url) {
    unwrapper.run({ ...commandOf([url, ...args], url.at, placement, env), remote: { url } });
    return;
  }
  if (path && !text) noteMissingScript(path, host, placement, unwrapper);
  // An earlier machine may have left the script in the shared folder, and an installer may know it by its name.
  const unseen = path && !text ? commandOf(['sh', path, ...args], path.at, placement, env) : undefined;
  if (unseen && unwrapper.workspace.vocabulary.all('owns').some((owns) => owns(unseen)))
    unwrapper.record.command(unseen);
  if (text && !OTHER_LANGUAGE.test(text.value) && !/\.(ps1|bat|cmd)$/.test(path?.value ?? ''))
    unwrapper.execute({ text, placement, env, args, onFailure: 'stops' });
  else if (path)
    unwrapper.record.opaque({
      at: path.at,
      placement,
      what: `\`${path.display}\``,
      words: text && (() => codeOf(text.value)),
    });
}
