import { Text } from '../../../text/text.js';
import { scalar } from '../../../values/data.js';
import { formatIp, nthAddress, parseCidr, parseIp, sizeOf, type Family } from '../../../values/ip.js';
import type { Filter, Filters } from '../call.js';
import { constant, isUnknown, numberOf, stringOf, typedOf } from '../operand.js';

/** `ipaddr` and its relatives, for one address or range and the common queries. */
function ipFilter(family?: Family): Filter {
  return (input, { positional: [query], place }) => {
    const written = stringOf(input);
    if (written === undefined || input.type !== 'scalar') return undefined;
    const [address] = input.text.splitOnce('/');
    const ip = parseIp(address.value);
    if (!ip || (family !== undefined && ip.family !== family)) return constant(false, place);
    if (!query) return input;
    const range = parseCidr(written);
    const asked = String(typedOf(query));
    if (asked === 'address') return range?.hasHostBits === false ? undefined : scalar(address);
    if (!range) return undefined;
    const nth = (index: number): string => formatIp(nthAddress(range, index));
    if (asked === 'prefix') return constant(range.prefix, place);
    if (asked === 'network') return scalar(input.text.rewritten(nth(0)));
    if (asked === 'net') return range.hasHostBits ? undefined : input;
    const isIndex = /^\d{1,9}$/.test(asked) && BigInt(asked) < sizeOf(range);
    return isIndex ? scalar(input.text.rewritten(`${nth(Number(asked))}/${range.prefix}`)) : undefined;
  };
}

export const NETWORK_FILTERS: Filters = {
  ipaddr: ipFilter(),
  ipv4: ipFilter(4),
  ipv6: ipFilter(6),
  nthhost: (input, { positional: [position] }) => {
    const [range, index] = [parseCidr(stringOf(input) ?? ''), numberOf(position) ?? -1];
    if (input.type !== 'scalar' || !range || !Number.isInteger(index) || index < 0 || index >= sizeOf(range))
      return undefined;
    return scalar(input.text.rewritten(formatIp(nthAddress(range, index))));
  },
  ipwrap: (input) => {
    if (input.type !== 'scalar' || isUnknown(input)) return undefined;
    return parseIp(input.text.value)?.family === 6 ? scalar(Text.concat(['[', input.text, ']'])) : input;
  },
};
