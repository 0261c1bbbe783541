import { ABSENT, convert, guessed, valueOf, type Value } from './value.js';

export interface Endpoint {
  readonly scheme: Value<string>;
  readonly host: Value<string>;
  readonly port: Value<number>;
}

const ENDPOINT = /^(?:([^:/]*):\/\/)?(?:[^@/]*@)?(?:\[([^\]]*)\]|([^:/]*))(?::([^/]*))?(?:\/.*)?$/ds;

/** Splits `[scheme://]host[:port][/path]`, keeping what is known of each part: `https://$IP:6443` has a known port. */
export function endpointOf(url: Value<string>): Endpoint {
  const none = { scheme: url, host: url, port: convert(url, (): number | undefined => undefined) };
  if (url.state === 'absent') return none;
  const ranges: ([number, number] | undefined)[] | undefined = ENDPOINT.exec(
    url.state === 'known' ? url.value : (url.text?.value ?? '://:'),
  )?.indices;
  if (!ranges) return { ...none, scheme: convert(url, (): string | undefined => undefined) };

  const part = (range: [number, number] | undefined): Value<string> => {
    if (url.state === 'known') {
      if (!range) return guessed(ABSENT, url.guess);
      const text = url.text?.value === url.value ? url.text.slice(...range) : undefined;
      return { ...url, value: url.value.slice(...range), text, at: text?.at ?? url.at };
    }
    // A hole may hold the part that is not written.
    return range && url.text ? valueOf(url.text.slice(...range)) : url;
  };
  return {
    scheme: part(ranges[1]),
    host: part(ranges[2] ?? ranges[3]),
    port: convert(part(ranges[4]), (port) => (/^\d+$/.test(port) ? Number(port) : undefined)),
  };
}
