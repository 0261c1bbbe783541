export { default as conflictMarker } from './conflict-marker.js';
export { default as encoding } from './encoding.js';
export { default as pastedCharacter } from './pasted-character.js';
export { default as unreadable } from './unreadable.js';

export { default as invalidContent } from './invalid-content.js';
export { default as wrongPath } from './wrong-path.js';
