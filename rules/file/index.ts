export { default as unreadable } from './unreadable.js';
