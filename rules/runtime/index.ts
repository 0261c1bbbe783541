export { default as cgroupDriverMismatch } from './cgroup-driver-mismatch.js';
export { default as criDisabled } from './cri-disabled.js';
export { default as invalidCriConfig } from './invalid-cri-config.js';
