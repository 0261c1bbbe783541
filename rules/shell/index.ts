export { default as brokenContinuation } from './broken-continuation.js';
export { default as byteOrderMark } from './byte-order-mark.js';
export { default as crlfLineEnds } from './crlf-line-ends.js';
export { default as pastedCharacter } from './pasted-character.js';
export { default as unquotedOperator } from './unquoted-operator.js';
