import { parseIp } from './ip.js';
import { isKnown, type Value } from './value.js';

export type Comparison = 'same' | 'different' | 'undecided';

const BLANKED_ADDRESS = /^(\d{1,3}|[xyz]{1,3}|\*{1,3})(\.(\d{1,3}|[xyz]{1,3}|\*{1,3})){3}$/i;

/**
 * Compares two addresses or host names as far as the files prove: `$ip` is the same as `$ip`,
 * and `203.0.x.x` differs from `10.0.0.1`.
 */
export function compareHosts(a: Value<string>, b: Value<string>): Comparison {
  const [left, right] = [hostIdentity(a), hostIdentity(b)];
  if (left !== undefined && left === right) return 'same';
  if (isKnown(a) && isKnown(b)) return 'different';
  const [ours, theirs] = [octetsOf(a), octetsOf(b)];
  const differs = (octet: number, index: number): boolean => Math.abs(octet - (theirs[index] ?? NaN)) > 0;
  return ours.some(differs) ? 'different' : 'undecided';
}

/** Equal for two values that are sure to name one host. */
export function hostIdentity(host: Value<string>): string | undefined {
  if (isKnown(host)) {
    const ip = parseIp(host.value);
    return ip ? `ip${ip.family}:${String(ip.bits)}` : host.value.toLowerCase().replace(/\.$/, '');
  }
  return host.state === 'unknown' && host.text?.hasHoles ? host.text.identity : undefined;
}

/** A blanked octet is NaN. */
function octetsOf(host: Value<string>): number[] {
  const written = isKnown(host) ? host.value : host.state === 'unknown' ? (host.text?.value ?? '') : '';
  return BLANKED_ADDRESS.test(written) ? written.split('.').map(Number) : [];
}
