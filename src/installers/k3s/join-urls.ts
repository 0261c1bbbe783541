import type { Text } from '../../text/text.js';

/** The name of a variable, a fact or an attribute that holds one address. */
const NAMES_ADDRESS = /(?:(?<![a-z])ip(?:v4)?(?:_?addr(?:ess)?)?|ansible_host|ipv4\W+address)['"\]} ]*$/i;
const NAMES_SERVER = /master|control|(?<![a-z])(server|cp)(?![a-z])/i;
const NAMES_FRONT = /(?<![a-z])(vip|e?lb|nlb|balancer|virtual|floating|proxy)(?![a-z])/i;

/** An unknown address, alone or with a port. */
export function startsWithAddress({ value, holes: [hole] }: Text): boolean {
  return /^\uE000(:\d+)?$/.test(value) && NAMES_ADDRESS.test(hole?.written ?? '') && !hole?.written.includes('http');
}

/** `https://` and the unknown address of a server, with nothing after it. */
export function isServerWithoutPort({ value, holes: [hole] }: Text): boolean {
  const name = hole?.written ?? '';
  return value === 'https://\uE000' && NAMES_ADDRESS.test(name) && NAMES_SERVER.test(name) && !NAMES_FRONT.test(name);
}
