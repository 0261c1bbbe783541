import { isUtf8 } from 'node:buffer';
import { HOLE, Text } from './text.js';

/** The encoding is a hole that keeps its original, so that decoding gives back every position. */
export function encodeBase64(text: Text, reference: Text): Text {
  return Text.hole({ written: '(base64)', reason: 'encoded', single: true, base64Of: text }, reference.at);
}

/** Undefined unless the text is the base64 of a text. */
export function decodeBase64(text: Text): Text | undefined {
  const encoded = text.value.replace(/\s/g, '');
  if (encoded === HOLE) return text.holes[0]?.base64Of;
  if (!/^[A-Za-z0-9+/]*={0,2}$/.test(encoded)) return undefined;
  const bytes = Buffer.from(encoded, 'base64');
  return isUtf8(bytes) ? text.rewritten(bytes.toString()) : undefined;
}
