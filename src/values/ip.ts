export type Family = 4 | 6;

export interface Ip {
  readonly family: Family;
  readonly bits: bigint;
  /** `010.0.0.1`: kubeadm reads it as decimal, and Go's own parser refuses it. */
  readonly hasLeadingZeros: boolean;
}

export interface Cidr {
  readonly family: Family;
  /** With the host bits masked off. */
  readonly network: bigint;
  readonly prefix: number;
  readonly hasHostBits: boolean;
  readonly hasLeadingZeros: boolean;
}

export function widthOf(family: Family): number {
  return family === 4 ? 32 : 128;
}

export function parseIp(text: string): Ip | undefined {
  return text.includes(':') ? parseIpv6(text) : parseIpv4(text);
}

function parseIpv4(text: string): Ip | undefined {
  if (!/^\d{1,3}(\.\d{1,3}){3}$/.test(text)) return undefined;
  const octets = text.split('.').map(Number);
  if (octets.some((octet) => octet > 255)) return undefined;
  const bits = BigInt(octets.reduce((sum, octet) => sum * 256 + octet, 0));
  return { family: 4, bits, hasLeadingZeros: /(^|\.)0\d/.test(text) };
}

function parseIpv6(text: string): Ip | undefined {
  const tailStart = text.lastIndexOf(':') + 1;
  const tail = parseIpv4(text.slice(tailStart));
  const hex = tail
    ? `${text.slice(0, tailStart)}${(tail.bits >> 16n).toString(16)}:${(tail.bits & 0xffffn).toString(16)}`
    : text;
  const [before = [], after, ...more] = hex.split('::').map((half) => (half === '' ? [] : half.split(':')));
  const missing = 8 - before.length - (after?.length ?? 0);
  if (more.length > 0 || (after ? missing < 1 : missing !== 0)) return undefined;
  const groups = [...before, ...Array<string>(missing).fill('0'), ...(after ?? [])];
  if (!groups.every((group) => /^[\da-f]{1,4}$/i.test(group))) return undefined;
  const bits = BigInt(`0x${groups.map((group) => group.padStart(4, '0')).join('')}`);
  return { family: 6, bits, hasLeadingZeros: tail?.hasLeadingZeros ?? false };
}

export function parseCidr(text: string): Cidr | undefined {
  const [, address = '', digits] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  const ip = parseIp(address);
  const prefix = Number(digits);
  if (!ip || prefix > widthOf(ip.family)) return undefined;
  const hostBits = BigInt(widthOf(ip.family) - prefix);
  const network = (ip.bits >> hostBits) << hostBits;
  return { family: ip.family, network, prefix, hasHostBits: network !== ip.bits, hasLeadingZeros: ip.hasLeadingZeros };
}

/** For ranges that are written in our own source. */
export function cidr(text: string): Cidr {
  const parsed = parseCidr(text);
  if (!parsed) throw new Error(`not a CIDR: ${text}`);
  return parsed;
}

export function sizeOf(range: Cidr): bigint {
  return 1n << BigInt(widthOf(range.family) - range.prefix);
}

export function containsIp(range: Cidr, ip: Ip): boolean {
  return range.family === ip.family && ip.bits >= range.network && ip.bits < range.network + sizeOf(range);
}

export function containsRange(outer: Cidr, inner: Cidr): boolean {
  return outer.prefix <= inner.prefix && containsIp(outer, nthAddress(inner, 0));
}

export function overlaps(a: Cidr, b: Cidr): boolean {
  return containsRange(a, b) || containsRange(b, a);
}

export function nthAddress(range: Cidr, index: number): Ip {
  return { family: range.family, bits: range.network + BigInt(index), hasLeadingZeros: false };
}

export function sameIp(a: Ip, b: Ip): boolean {
  return a.family === b.family && a.bits === b.bits;
}

export function formatIp({ family, bits }: Ip): string {
  if (family === 4) return [24n, 16n, 8n, 0n].map((shift) => String((bits >> shift) & 255n)).join('.');
  const groups = bits.toString(16).padStart(32, '0').match(/.{4}/g) ?? [];
  return new URL(`http://[${groups.join(':')}]`).hostname.slice(1, -1);
}

export function formatCidr(range: Cidr): string {
  return `${formatIp(nthAddress(range, 0))}/${range.prefix}`;
}

function within(...ranges: string[]): (ip: Ip) => boolean {
  const parsed = ranges.map(cidr);
  return (ip) => parsed.some((range) => containsIp(range, ip));
}

export const isLoopback = within('127.0.0.0/8', '::1/128');
export const isUnspecified = within('0.0.0.0/32', '::/128');
export const isLinkLocal = within('169.254.0.0/16', 'fe80::/10');
export const isMulticast = within('224.0.0.0/4', 'ff00::/8');
export const isPrivate = within('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7');

/** An address, a CIDR, or `first-last`. */
export function parseAddressSpan(text: string): { readonly first: Ip; readonly last: Ip } | undefined {
  const range = parseCidr(text);
  if (range)
    return { first: nthAddress(range, 0), last: { ...nthAddress(range, 0), bits: range.network + sizeOf(range) - 1n } };
  const [first, last = first] = text.split('-').map((end) => parseIp(end.trim()));
  return first && last && { first, last };
}
