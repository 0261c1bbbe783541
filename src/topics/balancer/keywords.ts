import { nearMiss } from '../../artifacts/slip.js';
import type { Directive } from '../../syntax/blocks.js';
import type { HaproxyLine, HaproxySection } from '../../syntax/haproxy.js';
import { own, wordList } from '../../values/collections.js';
import { isPlaceholder } from '../../values/placeholder.js';
import type { ConfigFault } from './proxy.js';

/** The usual keywords of a proxy, with the real ones that are near them. A word is only judged by its nearness to one. */
const OF_PROXY = wordList(
  'frontend backend listen defaults bind mode balance server option timeout retries maxconn default_backend use_backend ' +
    'default-server http-check tcp-check stats',
);
/** The word that follows a keyword. */
const ARGUMENTS: Readonly<Record<string, readonly string[]>> = {
  mode: wordList('tcp http'),
  balance: wordList('roundrobin leastconn source'),
  timeout: wordList(
    'connect client server check queue tunnel http-request http-keep-alive client-fin client-hs server-fin',
  ),
  option: wordList('tcplog httplog httpslog tcp-check httpchk ssl-hello-chk redispatch dontlognull forwardfor'),
};
const OF_SERVER = wordList('check check-ssl check-sni verify inter fall rise backup');
/** The only keywords of a proxy that take no argument. */
const STANDS_ALONE = /^(disabled|enabled|transparent|balance|description|\..*)$/;

const OF_VRRP = wordList(
  'vrrp_instance vrrp_script global_defs state interface virtual_router_id priority advert_int authentication auth_type ' +
    'auth_pass virtual_ipaddress track_script unicast_src_ip mcast_src_ip unicast_peer interval',
);

function inLine({ keyword, words: [first, ...rest] }: HaproxyLine): ConfigFault[] {
  const { at, value } = keyword;
  if (/^[A-Z\d][\w.:]*$/.test(value) && !isPlaceholder(value) && /\d/.test(value) && !value.includes('_'))
    return [{ at, message: `a line of a proxy cannot start with \`${value}\`` }];
  if (!first)
    return /^[a-z]+$/.test(value) && !STANDS_ALONE.test(value) && !isPlaceholder(value)
      ? [{ at, message: `\`${value}\` alone is no line of a proxy`, level: 'warning' }]
      : [];
  if (value === 'bind' && /^\d+$/.test(first.value))
    return [{ at: first.at, message: `HAProxy needs a \`:\` before the port, as in \`*:${first.value}\`` }];
  if (value === 'server' && /^[\d.]+:\d+$/.test(first.value) && /^(check)?$/.test(rest[0]?.value ?? ''))
    return [{ at: first.at, message: 'a server needs a name before its address' }];
  const options = value === 'server' ? rest.slice(1, 2) : [];
  return [
    ...nearMiss(keyword, OF_PROXY, 'HAProxy has no'),
    ...nearMiss(first, own(ARGUMENTS, value) ?? [], 'HAProxy has no'),
    ...options.flatMap((option) => nearMiss(option, OF_SERVER, 'HAProxy has no')),
  ];
}

/** The words of a haproxy.cfg's proxies that HAProxy does not know. */
export function unknownInHaproxy(sections: readonly HaproxySection[]): ConfigFault[] {
  return sections
    .filter(({ keyword }) => /^(defaults|frontend|backend|listen)$/.test(keyword.value))
    .flatMap(({ lines }) => lines.flatMap(inLine));
}

/** The words of a keepalived.conf that keepalived passes over, and so runs without. */
export function unknownInKeepalived(directives: readonly Directive[]): ConfigFault[] {
  return directives
    .flatMap((top) => [top, ...(top.name.value === 'vrrp_instance' ? (top.block ?? []) : [])])
    .flatMap(({ name }) => nearMiss(name, OF_VRRP, 'keepalived has no'))
    .map((fault) => ({ ...fault, level: 'warning' }));
}
