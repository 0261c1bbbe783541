export { default as ignoredText } from './ignored-text.js';
export { default as inlineComment } from './inline-comment.js';
export { default as invalidNameserver } from './invalid-nameserver.js';
export { default as k3sFallback } from './k3s-fallback.js';
export { default as searchLimit } from './search-limit.js';
export { default as tooManyNameservers } from './too-many-nameservers.js';
