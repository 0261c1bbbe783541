export { default as cidrOverlap } from './cidr-overlap.js';
export { default as clusterDnsOutsideServiceCidr } from './cluster-dns-outside-service-cidr.js';
export { default as cniCidrMismatch } from './cni-cidr-mismatch.js';
export { default as cniNeedsPodCidr } from './cni-needs-pod-cidr.js';
export { default as ipFamilyMismatch } from './ip-family-mismatch.js';
export { default as nodeInClusterCidr } from './node-in-cluster-cidr.js';
export { default as podCidrTooSmall } from './pod-cidr-too-small.js';
export { default as virtualAddressOnNode } from './virtual-address-on-node.js';
