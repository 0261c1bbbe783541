import { isUtf8 } from 'node:buffer';
import { SourceFile, type SavedForm } from '../text/source-file.js';

/** Undefined for a binary file. Bytes that are no UTF-8 are read as Latin-1, which keeps every one of them. */
export function decode(path: string, bytes: Buffer): SourceFile | undefined {
  const mark = bytes.subarray(0, 3).toString('hex');
  if (mark.startsWith('fffe') || mark.startsWith('feff')) {
    const units = Buffer.from(bytes.subarray(2, bytes.length - (bytes.length % 2)));
    const encoding = mark.startsWith('fffe') ? 'utf16le' : 'utf16be';
    if (encoding === 'utf16be') units.swap16();
    return new SourceFile(path, units.toString('utf16le'), { encoding, hasBom: true });
  }
  if (bytes.includes(0)) return undefined;
  const hasBom = mark === 'efbbbf';
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  return new SourceFile(path, bytes.toString(encoding, hasBom ? 3 : 0), { encoding, hasBom });
}

/** The bytes of a text in the form that its file was saved in. */
export function encode(saved: string, { encoding, hasBom }: SavedForm): Buffer {
  if (encoding === 'utf8' || encoding === 'latin1') {
    return Buffer.concat([Buffer.from(hasBom ? '\uFEFF' : ''), Buffer.from(saved, encoding)]);
  }
  const units = Buffer.from(`\uFEFF${saved}`, 'utf16le');
  return encoding === 'utf16be' ? units.swap16() : units;
}
