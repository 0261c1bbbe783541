export { default as cgroupDriverMismatch } from './cgroup-driver-mismatch.js';
export { default as criDisabled } from './cri-disabled.js';
