import { nearMiss, type Mistake } from '../../artifacts/slip.js';
import type { Block } from '../../syntax/hcl/tree.js';
import { didYouMean, nearest } from '../../text/wording.js';
import { own, wordList } from '../../values/collections.js';
import { declaredIn, isGuarded, referenceAt, type TerraformModule, type Use } from './modules.js';
import { namesIn } from './refusals.js';

const OF_A_RULE = 'from_port to_port protocol cidr_blocks description';

/**
 * The resources that clusters are usually built from, each with its usual arguments and the real ones that are near
 * them. Providers have many more of both, so a name is only judged by its nearness to one.
 */
const ARGUMENTS: Readonly<Record<string, readonly string[]>> = {
  aws_instance: wordList(
    'instance_type subnet_id vpc_security_group_ids security_groups key_name user_data private_ip associate_public_ip_address iam_instance_profile availability_zone root_block_device tags',
  ),
  aws_security_group: wordList('vpc_id description ingress egress tags'),
  'aws_security_group ingress': wordList(`${OF_A_RULE} security_groups`),
  'aws_security_group egress': wordList(`${OF_A_RULE} security_groups`),
  aws_security_group_rule: wordList(`${OF_A_RULE} security_group_id source_security_group_id`),
  aws_subnet: wordList('vpc_id cidr_block availability_zone map_public_ip_on_launch tags'),
  aws_internet_gateway: wordList('vpc_id tags'),
  aws_route_table: wordList('vpc_id route tags'),
  aws_route_table_association: wordList('subnet_id route_table_id'),
  aws_key_pair: wordList('key_name public_key'),
  aws_launch_template: wordList('image_id instance_type user_data vpc_security_group_ids key_name'),
  aws_autoscaling_group: wordList('min_size max_size desired_capacity vpc_zone_identifier target_group_arns'),
  google_compute_instance: wordList('machine_type boot_disk network_interface metadata metadata_startup_script tags'),
  google_compute_firewall: wordList('network source_ranges source_tags target_tags'),
  hcloud_server: wordList('server_type image location ssh_keys user_data firewall_ids labels'),
  digitalocean_droplet: wordList('region image ssh_keys user_data tags'),
  proxmox_vm_qemu: [],
  libvirt_domain: wordList('memory cloudinit network_interface'),
  null_resource: wordList('triggers'),
  local_file: wordList('content filename file_permission'),
};

const ADDRESSES = wordList('private_ip public_ip private_dns public_dns ipv4_address ipv6_address ipv6_addresses');

/** What one provider calls a machine's address, and another does not have. */
const FOREIGN_ATTRIBUTES: Readonly<Record<string, readonly [names: RegExp, meant: string]>> = {
  aws_instance: [
    /^(ip|ipv4_address|ip_address|(public|private)_?(ips|ip_address|ipv4)|name)$/,
    '`private_ip`, `public_ip` and `tags`',
  ],
  random_password: [/^(value|password|string|hex)$/, '`result`'],
  random_string: [/^(value|string|hex)$/, '`result`'],
  hcloud_server: [/^(ip|ip_address|(public|private)_ip)$/, '`ipv4_address`'],
  digitalocean_droplet: [/^(ip|ip_address|(public|private)_ip)$/, '`ipv4_address` and `ipv4_address_private`'],
  google_compute_instance: [/^(ip|ip_address|(public|private)_ip|network_ip|nat_ip)$/, '`network_interface`'],
};

/** The type of resource whose id an argument of AWS takes. */
const ID_TYPES: Readonly<Record<string, RegExp>> = {
  vpc_id: /vpc/,
  subnet_id: /subnet/,
  vpc_security_group_ids: /security_group/,
  security_group_id: /security_group/,
  source_security_group_id: /security_group/,
  route_table_id: /route_table/,
};

function wrongAttribute({ attribute, owner, parents }: Use, type: string, name: string): string | undefined {
  const [names, meant] = own(FOREIGN_ATTRIBUTES, type) ?? [];
  if (names?.test(name)) return `\`${type}\` has no attribute \`${name}\`; it has ${meant ?? ''}`;
  const near = names && !ADDRESSES.includes(name) ? nearest(name, ADDRESSES) : undefined;
  if (near !== undefined) return `\`${type}\` has no attribute \`${name}\`${didYouMean(near)}`;
  const isDirect =
    owner.type === 'resource' &&
    type.startsWith('aws_') &&
    parents.every(({ kind }) => kind === 'tuple' || kind === 'index');
  const wanted = isDirect ? own(ID_TYPES, attribute) : undefined;
  return wanted && name === 'id' && !wanted.test(type)
    ? `\`${attribute}\` is given the id of an \`${type}\``
    : undefined;
}

function inBody(block: Block, title: string): Mistake[] {
  const known = own(ARGUMENTS, title) ?? [];
  return [
    ...namesIn(block).flatMap((name) => (name.value === 'tag' ? [] : nearMiss(name, known, `\`${title}\` takes no`))),
    ...(known.length > 0 ? block.blocks : []).flatMap((inner) => inBody(inner, `${title} ${inner.type}`)),
  ];
}

/** Slips in the names that the usual providers define. */
export function misspeltResources(module: TerraformModule): Mistake[] {
  const inBlocks = module.sound
    .filter(({ type }) => type === 'resource')
    .flatMap((block) => {
      const [type = ''] = block.labels;
      const meant = own(ARGUMENTS, type) ? undefined : nearest(type, Object.keys(ARGUMENTS));
      // Another provider's name may be as near.
      return meant?.startsWith(type.slice(0, 4))
        ? { at: block.header.at, message: `there is no resource \`${type}\`${didYouMean(meant)}` }
        : inBody(block, type);
    });
  const declared = declaredIn(module);
  const inUses = module.uses.flatMap((use) => {
    const source = referenceAt(use);
    const [, address = '', type = '', name = ''] =
      /^((\w+)\.[\w-]+)(?:\[[^\]]*\]|\.\*|\.\d+)?\.([a-z]\w*)$/.exec(source?.value ?? '') ?? [];
    const message = declared.has(address) ? wrongAttribute(use, type, name) : undefined;
    const isKey = declared.get(address)?.attributes.has('for_each') === true && !source?.value.includes('[');
    return source && message !== undefined && !isKey && !isGuarded(use) ? { at: source.at, message } : [];
  });
  return [...inBlocks, ...inUses];
}
