import { flagValues, programOf } from '../../artifacts/command.js';
import type { CloudResource } from '../../artifacts/resource.js';
import { stateOf } from '../../hosts/facts.js';
import type { Model } from '../../link/model.js';
import { baseName } from '../../text/paths.js';
import type { Text } from '../../text/text.js';
import { only } from '../../values/collections.js';
import { getItems, getText, type Data } from '../../values/data.js';
import { convert, known, spell, unknown, valueOf, type Value } from '../../values/value.js';
import type { NodeHost } from './nodes.js';

/** The CPUs and MB of the smallest sizes. All larger ones are enough for a control plane. */
const INSTANCE_TYPES: readonly (readonly [name: RegExp, cpus: number, memory: number])[] = [
  [/^t2\.nano$/, 1, 512],
  [/^t2\.micro$/, 1, 1024],
  [/^t2\.small$/, 1, 2048],
  [/^t[34][ag]?\.nano$/, 2, 512],
  [/^(t[34][ag]?\.micro|e2-micro)$/, 2, 1024],
  [/^n1-standard-1$/, 1, 3840],
];
const CLOUD_BOX = /^(ubuntu|cloud-image)\//;
const BOX_WITH_SWAP = /^(bento|generic|centos)\//;
const NAMES_A_CLOUD =
  /\b(aws|gcloud|az|doctl|hcloud|multipass|openstack|lxc) |ec2|169\.254\.169\.254|cloud-?init|cloud-?img/;

export function resourceOf({ model, placement }: NodeHost): CloudResource | undefined {
  return model.artifacts.resources.find(({ id }) => id === placement.machine?.id);
}

function sizeOfGuest(data: Data | undefined, what: 'cpus' | 'memory'): Text | undefined {
  if (what === 'memory') return getText(data, 'memory') ?? getText(getItems(data, 'memory')[0], 'dedicated');
  const cpu = getItems(data, 'cpu')[0] ?? data;
  return (
    getText(data, 'vcpu') ??
    getText(data, 'num_cpus') ??
    ((getText(cpu, 'sockets')?.value ?? '1') === '1' ? getText(cpu, 'cores') : undefined)
  );
}

/** From the one `multipass launch` that is given the node's cloud-config. */
function launchedSize({ model, placement: { machine } }: NodeHost, what: 'cpus' | 'memory'): Text | undefined {
  const name = machine?.id.startsWith('cloud-init:') ? baseName(machine.at.file.path) : undefined;
  const launch =
    name === undefined
      ? undefined
      : only(
          model.artifacts.commands.filter(
            (command) =>
              programOf(command) === 'multipass' && command.argv.some(({ value }) => baseName(value) === name),
          ),
        );
  const [word] = flagValues(launch?.argv ?? [], ...(what === 'cpus' ? ['-c', '--cpus'] : ['-m', '--mem', '--memory']));
  const [, digits, unit] = /^([\d.]+)([MG])i?B?$/i.exec(word?.value ?? '') ?? [];
  return what === 'cpus'
    ? word
    : unit === undefined
      ? undefined
      : word?.rewritten(String(Number(digits) * (/g/i.test(unit) ? 1024 : 1)));
}

/** Its CPUs, or its memory in MB. */
export function machineSize(subject: NodeHost, what: 'cpus' | 'memory'): Value<number> {
  const { host, placement } = subject;
  const toNumber = (value: Value<string>): Value<number> => convert(value, (digits) => Number(digits) || undefined);
  if (host.observed) return toNumber(stateOf(host, `size:${what}`).now);

  const { data, type = '' } = resourceOf(subject) ?? {};
  const named = getText(data, 'instance_type') ?? getText(data, 'machine_type');
  const size = INSTANCE_TYPES.find(([name]) => name.test(named?.value ?? ''));
  if (named && size) return known(size[what === 'cpus' ? 1 : 2], { at: named.at, source: named.value });

  const written =
    placement.machine?.specs?.[what] ??
    (/^(libvirt|vsphere|proxmox)_/.test(type) ? sizeOfGuest(data, what) : undefined) ??
    launchedSize(subject, what);
  return written ? toNumber(valueOf(written)) : unknown('the files do not give its size');
}

/** The name of what the machine is made from, such as `bento/debian-12`, or `debian 12` on a real one. */
export function systemOf(subject: NodeHost): Value<string> {
  if (subject.host.observed) return stateOf(subject.host, 'os').now;
  const image = subject.placement.machine?.specs?.image ?? getText(resourceOf(subject)?.data, 'image');
  return image ? valueOf(image) : unknown('the files do not name its image');
}

/** Cloud images have no swap, while installers and most Vagrant boxes set some up. */
export function comesWithSwap(subject: NodeHost): boolean | undefined {
  const { model, host, placement } = subject;
  const image = spell(systemOf(subject));
  if (BOX_WITH_SWAP.test(image)) return true;
  const isOfCloud =
    /^(terraform|cloud-init):/.test(placement.machine?.id ?? '') ||
    model.of(usesCloudImages) ||
    host.names(NAMES_A_CLOUD);
  return CLOUD_BOX.test(image) || isOfCloud ? false : undefined;
}

function usesCloudImages({ repository, artifacts }: Model): boolean {
  const images = artifacts.machines.flatMap(({ specs }) => specs?.image?.value ?? []);
  return (
    (images.length > 0 && images.every((image) => CLOUD_BOX.test(image))) ||
    artifacts.machines.some(({ id }) => id.startsWith('cloud-init:')) ||
    repository.paths.some((path) => path.endsWith('.tf'))
  );
}
