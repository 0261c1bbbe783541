import { decodeBase64 } from '../../text/base64.js';
import type { Text } from '../../text/text.js';

const HEAD = /^\s*(?:[\w-]+:.*\n){0,5}Content-Type: *multipart\/mixed;\s*boundary="?([^"\n]+)/i;

export function isMultipart({ value }: Text): boolean {
  return HEAD.test(value.slice(0, 1000));
}

/** The bodies in a MIME archive. A part that its header alone declares as a cloud-config is marked so. */
export function partsOf(archive: Text): { body: Text; isCloudConfig: boolean }[] {
  const boundary = HEAD.exec(archive.value.slice(0, 1000))?.[1];
  if (boundary === undefined) return [];
  const [, ...parts] = archive.split(`\n--${boundary.trim()}`);
  return parts.flatMap((part) => {
    const [headers, written] = part.splitOnce('\n\n');
    const body = written && /encoding: *base64/i.test(headers.value) ? decodeBase64(written.trim()) : written;
    return body ? [{ body, isCloudConfig: /text\/cloud-config/i.test(headers.value) }] : [];
  });
}
