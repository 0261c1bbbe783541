import { joinedWords } from '../../artifacts/command.js';
import { parseHaproxy, type HaproxyLine, type HaproxySection } from '../../syntax/haproxy.js';
import { HOLE, type Text } from '../../text/text.js';
import { didYouMean, differInDigitsAtMost, nearest } from '../../text/wording.js';
import { isPlaceholder } from '../../values/placeholder.js';
import { unknownInHaproxy } from './keywords.js';
import { addressIn, type Backend, type ConfigFault, type Listener, type ProxyConfig } from './proxy.js';

/** A proxy with the `defaults` before it. */
class Proxy {
  readonly lines: readonly HaproxyLine[];

  constructor(
    readonly section: HaproxySection,
    defaults: HaproxySection | undefined,
  ) {
    this.lines = [...(defaults?.lines ?? []), ...section.lines];
  }

  /** A template, a condition or a named `defaults` may add any line. */
  get isOpen(): boolean {
    return (
      this.lines.some(({ keyword }) => keyword.hasHoles || keyword.value.startsWith('.')) ||
      this.section.words.length > 1
    );
  }

  all(keyword: string): HaproxyLine[] {
    return this.lines.filter((line) => line.keyword.value === keyword);
  }

  get mode(): Text | undefined {
    return this.all('mode').at(-1)?.words[0];
  }

  /** The options of a server, those of `default-server` first. */
  optionsOf(server: HaproxyLine): string[] {
    const inherited = this.lines
      .slice(0, this.lines.indexOf(server))
      .filter(({ keyword }) => keyword.value === 'default-server');
    return [...inherited.flatMap(({ words }) => words), ...server.words.slice(2)].map(({ value }) => value);
  }
}

function isOn(options: readonly string[], name: string): boolean {
  return options.lastIndexOf(name) > options.lastIndexOf(`no-${name}`);
}

function checkOf(proxy: Proxy, server: HaproxyLine): Backend['check'] {
  const options = proxy.optionsOf(server);
  // The last kind of check replaces those before it.
  const kind = proxy.lines.findLast(
    ({ keyword, words }) =>
      /^(option|no)$/.test(keyword.value) && words.some(({ value }) => /chk$|-check$/.test(value)),
  );
  const isElsewhere = options.some((option) => /^(port|addr)$|\uE000/.test(option));
  if (kind?.words[0]?.value !== 'httpchk' || !isOn(options, 'check') || isElsewhere || proxy.isOpen) return undefined;
  const steps = proxy.all('http-check').map(({ words }) => joinedWords(words));
  if (steps.some((step) => /^connect.*( port|\uE000)/.test(step))) return undefined;
  return {
    at: kind.keyword.at,
    usesTls: isOn(options, 'check-ssl') || isOn(options, 'ssl') || steps.some((step) => /^connect.* ssl/.test(step)),
    path: /\s(\/\S*)/.exec([joinedWords(kind.words), ...steps].join(' '))?.[1] ?? '/',
    expectsSuccess: steps
      .filter((step) => step.startsWith('expect'))
      .every((step) => /^expect (status 200|string ok)$/.test(step)),
  };
}

function faultsOfServers(proxy: Proxy, verifiesByDefault: boolean): ConfigFault[] {
  const servers = proxy.all('server');
  return servers.flatMap((server, index) => {
    const [name, address] = server.words;
    const options = proxy.optionsOf(server);
    if (!name || !address) return [];
    if (!name.hasHoles && servers.slice(0, index).some(({ words }) => words[0]?.value === name.value) && !proxy.isOpen)
      return { at: name.at, message: `a backend has two servers named \`${name.value}\`` };
    if (
      proxy.isOpen ||
      options.some((option) => /\uE000|\$/.test(option)) ||
      /[$/@]/.test(address.value) ||
      isPlaceholder(address.value)
    )
      return [];
    const connects = [...proxy.all('http-check'), ...proxy.all('tcp-check')].some(
      ({ words }) => words[0]?.value === 'connect',
    );
    if (isOn(options, 'check') && addressIn(address).port.state === 'absent' && !options.includes('port') && !connects)
      return { at: address.at, message: `the server \`${name.display}\` is checked and has no port` };
    const usesTls = isOn(options, 'ssl') || (isOn(options, 'check-ssl') && isOn(options, 'check'));
    const verifies = options.includes('verify')
      ? options[options.lastIndexOf('verify') + 1] !== 'none'
      : verifiesByDefault;
    return usesTls && verifies && !options.includes('ca-file')
      ? {
          at: name.at,
          message: `the server \`${name.display}\` uses TLS with neither \`verify none\` nor a \`ca-file\``,
        }
      : [];
  });
}

/** The backends that nothing uses, and so may be meant. One of a numbered series is not. */
function backendsLike(name: string, proxies: readonly Proxy[]): string[] {
  const used = proxies.flatMap((proxy) => [...proxy.all('default_backend'), ...proxy.all('use_backend')]);
  return proxies
    .flatMap(({ section }) => (section.keyword.value === 'backend' ? (section.words[0]?.value ?? []) : []))
    .filter(
      (other) =>
        !other.includes(HOLE) &&
        !differInDigitsAtMost(other, name) &&
        !used.some(({ words }) => words[0]?.value === other),
    );
}

/** `isWhole`: no other file may add to it. `isAppended`: it follows the packaged file, whose defaults are for HTTP. */
export function readHaproxy(text: Text, isWhole: boolean, isAppended = false): ProxyConfig {
  const sections = parseHaproxy(text).tree;
  const proxies = sections.flatMap((section, index) =>
    /^(frontend|backend|listen)$/.test(section.keyword.value)
      ? new Proxy(
          section,
          sections.slice(0, index).findLast(({ keyword }) => keyword.value === 'defaults'),
        )
      : [],
  );
  const lines = sections.flatMap((section) => [section, ...section.lines]);
  const isClosed =
    isWhole &&
    !lines.some(({ keyword }) => keyword.hasHoles) &&
    !proxies.some(({ section }) => section.words[0]?.hasHoles);
  const verifiesByDefault = isClosed && !lines.some(({ keyword }) => keyword.value === 'ssl-server-verify');
  const faults = [
    ...unknownInHaproxy(sections),
    ...proxies.flatMap((proxy) => faultsOfServers(proxy, verifiesByDefault)),
  ];

  const listeners = proxies
    .filter(({ section }) => section.keyword.value !== 'backend')
    .flatMap((front) => {
      const name = front.all('default_backend').at(-1)?.words[0];
      const back = name
        ? proxies.find(({ section }) => section.keyword.value !== 'frontend' && section.words[0]?.value === name.value)
        : front;
      const readsHttp = front.mode?.value === 'http' && !front.isOpen;
      if (name && !back && !/\uE000|\$/.test(name.value)) {
        const meant = nearest(name.value, backendsLike(name.value, proxies));
        const message = `no backend is named \`${name.value}\`${didYouMean(meant)}`;
        if (isClosed) faults.push({ at: name.at, message });
        else if (meant !== undefined) faults.push({ at: name.at, message, level: 'warning' });
      }
      if (name && back && readsHttp && (back.mode?.value ?? 'tcp') === 'tcp' && !back.isOpen && isClosed)
        faults.push({
          at: name.at,
          message: `a frontend in http mode cannot use \`${name.display}\`, which is in tcp mode`,
        });

      const backends = (back?.all('server') ?? []).flatMap((server) =>
        back && server.words[1] ? { ...addressIn(server.words[1]), check: checkOf(back, server) } : [],
      );
      const inheritsHttp =
        isAppended && !front.mode && !front.isOpen && !sections.some(({ keyword }) => keyword.value === 'defaults');
      const mode = inheritsHttp
        ? front.section.keyword
        : readsHttp
          ? front.mode
          : back?.mode?.value === 'http' && !back.isOpen
            ? back.mode
            : undefined;
      return front.all('bind').flatMap(({ words: [addresses, ...options] }) =>
        (addresses?.split(',') ?? []).map((address): Listener => ({
          ...addressIn(address),
          plainHttp: options.some(({ value }) => /^ssl$|\uE000/.test(value)) ? undefined : mode?.at,
          isTransparent: options.some(({ value }) => value === 'transparent'),
          backends,
          isWhole: back !== undefined && !back.isOpen && front.all('use_backend').length === 0,
        })),
      );
    });
  return { listeners, faults };
}
