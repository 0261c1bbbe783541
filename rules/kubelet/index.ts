export { default as invalidConfig } from './invalid-config.js';
export { default as reservedNodeLabel } from './reserved-node-label.js';
