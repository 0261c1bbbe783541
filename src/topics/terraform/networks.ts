import type { Mistake } from '../../artifacts/slip.js';
import type { Model } from '../../link/model.js';
import { isRepeated, type Block, type Expression } from '../../syntax/hcl/tree.js';
import type { Span } from '../../text/span.js';
import { containsIp, containsRange, overlaps, parseCidr, parseIp } from '../../values/ip.js';
import { calledFolders, declaredIn, terraformModules, variableFiles, type TerraformModule } from './modules.js';
import { wordOf } from './shapes.js';

interface Written {
  readonly value: string;
  readonly at: Span;
  readonly guess: string | undefined;
}

/** What lies within what: the inner type and its argument, the argument that refers to the outer one, and its range. */
const NESTINGS: readonly (readonly [type: string, own: string, link: string, outer: string])[] = [
  ['aws_subnet', 'cidr_block', 'vpc_id', 'cidr_block'],
  ['aws_instance', 'private_ip', 'subnet_id', 'cidr_block'],
  ['hcloud_network_subnet', 'ip_range', 'network_id', 'ip_range'],
  ['hcloud_server_network', 'ip', 'network_id', 'ip_range'],
  ['hcloud_server_network', 'ip', 'subnet_id', 'ip_range'],
  ['oci_core_subnet', 'cidr_block', 'vcn_id', 'cidr_block'],
];

/** The strings that a module's arguments have, written out or as the values of its variables. */
class Values {
  readonly declared: ReadonlyMap<string, Block>;

  constructor(
    private readonly model: Model,
    private readonly module: TerraformModule,
    private readonly isCalled: boolean,
  ) {
    this.declared = declaredIn(module);
  }

  of(expression: Expression | undefined): Written | undefined {
    if (!expression) return undefined;
    const { value, at } = expression.source;
    const word = expression.kind === 'literal' ? value : wordOf(expression);
    if (word !== undefined) return { value: word, at, guess: undefined };
    if (this.isCalled || !/^var\.\w+$/.test(value)) return undefined;
    const files = variableFiles(this.model, this.module);
    const given = files.flatMap(({ attributes }) => attributes.get(value.slice('var.'.length)) ?? []);
    const held = (given[0] ?? this.declared.get(value)?.attributes.get('default'))?.value;
    const text = held && files.length < 2 ? wordOf(held) : undefined;
    return held && text
      ? { value: text, at: held.source.at, guess: 'the variable may be given another value' }
      : undefined;
  }

  in({ attributes }: Block, name: string): Written | undefined {
    return this.of(attributes.get(name)?.value);
  }

  /** The resource whose id an argument is. */
  referredBy({ attributes }: Block, name: string): Block | undefined {
    return this.declared.get(attributes.get(name)?.value.source.value.replace(/\.id$/, '') ?? '');
  }
}

function outsideItsNetwork(block: Block, values: Values): Mistake[] {
  return NESTINGS.filter(([type]) => type === block.labels[0]).flatMap(([, own, link, outer]) => {
    const holder = values.referredBy(block, link);
    const [ours, theirs] = [values.in(block, own), holder && values.in(holder, outer)];
    const range = parseCidr(theirs?.value ?? '');
    const [inner, ip] = [parseCidr(ours?.value ?? ''), parseIp(ours?.value ?? '')];
    const hasMoreRanges = [...values.declared.keys()].some((address) => address.includes('cidr_block_association'));
    if (
      !ours ||
      !theirs ||
      !range ||
      hasMoreRanges ||
      (inner ? containsRange(range, inner) : !ip || containsIp(range, ip))
    )
      return [];
    return {
      at: ours.at,
      message: `${ours.value} lies outside its network, ${theirs.value}`,
      related: { at: theirs.at, message: 'the network' },
      guess: ours.guess ?? theirs.guess,
    };
  });
}

function overlappingSubnets(resources: readonly Block[], values: Values): Mistake[] {
  const subnets = resources
    .filter((block) => block.labels[0] === 'aws_subnet' && !isRepeated(block))
    .flatMap((block) => {
      const [written, network] = [values.in(block, 'cidr_block'), values.referredBy(block, 'vpc_id')];
      const range = parseCidr(written?.value ?? '');
      return written && range && network ? { ...written, range, network } : [];
    });
  return subnets.flatMap(({ at, value, range, network, guess }, index) => {
    const other = subnets.slice(0, index).find((each) => each.network === network && overlaps(each.range, range));
    return other
      ? {
          at,
          message: `${value} overlaps the subnet ${other.value}`,
          related: { at: other.at, message: 'the other subnet' },
          guess: guess ?? other.guess,
        }
      : [];
  });
}

/** The provider of AWS checks these before it makes anything. */
function inRule(rule: Block, values: Values): Mistake[] {
  const ranges = rule.attributes.get('cidr_blocks')?.value;
  const found = (ranges?.kind === 'tuple' ? ranges.items : []).flatMap((item): Mistake[] => {
    const written = values.of(item);
    const isRefused =
      written && (parseIp(written.value) !== undefined || parseCidr(written.value)?.hasHostBits === true);
    if (/^aws_\w+\.[\w-]+\.(id|(public|private)_ip)$/.test(item.source.value))
      return [{ at: item.source.at, message: `\`${item.source.value}\` is no range, and \`cidr_blocks\` takes those` }];
    return isRefused ? [{ ...written, message: `\`${written.value}\` is not a network with its prefix` }] : [];
  });
  const lacking = ['from_port', 'to_port', 'protocol'].find((name) => !rule.attributes.has(name));
  const { at } = rule.header;
  if (lacking !== undefined && rule.attributes.size > 0) return [{ at, message: `this rule needs \`${lacking}\`` }];
  const [from, to] = [values.in(rule, 'from_port'), values.in(rule, 'to_port')];
  const protocol = values.in(rule, 'protocol')?.value ?? '';
  if (/^(tcp|udp)$/.test(protocol) && from && to && Number(from.value) > Number(to.value) && Number(to.value) > 0)
    return [{ at: to.at, message: `the range ends at ${to.value}, before its start` }];
  return protocol === '-1' && rule.type !== 'resource' && Number(to?.value) > 0
    ? [{ at, message: 'with the protocol `-1`, both ports must be 0' }]
    : found;
}

function inPlace(block: Block, values: Values): Mistake[] {
  const isProvider = block.type === 'provider';
  if (!(isProvider ? block.labels[0] === 'aws' : /^aws_(subnet|instance)$/.test(block.labels[0] ?? ''))) return [];
  const written = values.in(block, isProvider ? 'region' : 'availability_zone');
  return written && (isProvider ? /^[a-z]{2}-[a-z]+-\d[a-z]$/ : /^[a-z]{2}-[a-z]+-\d$/).test(written.value)
    ? [
        {
          ...written,
          message: `\`${written.value}\` is a ${isProvider ? 'zone, and no region' : 'region, and no zone'}`,
        },
      ]
    : [];
}

/** Ranges, ports and places that the cloud refuses for the machines' network. */
export function refusedNetworks(model: Model): Mistake[] {
  return [...model.of(terraformModules).values()].flatMap((module) => {
    const values = new Values(model, module, model.of(calledFolders).has(module.folder));
    const resources = module.sound.filter(({ type }) => type === 'resource');
    const rules = resources.flatMap((block) =>
      block.labels[0] === 'aws_security_group'
        ? block.blocks.filter(({ type }) => /^(in|e)gress$/.test(type))
        : block.labels[0] === 'aws_security_group_rule' && !isRepeated(block)
          ? block
          : [],
    );
    return [
      ...resources.filter((block) => !isRepeated(block)).flatMap((block) => outsideItsNetwork(block, values)),
      ...overlappingSubnets(resources, values),
      ...rules.flatMap((rule) => inRule(rule, values)),
      ...module.sound.filter(({ type }) => type !== 'data').flatMap((block) => inPlace(block, values)),
    ];
  });
}
