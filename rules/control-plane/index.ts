export { default as invalidFlagValue } from './invalid-flag-value.js';
export { default as invalidProxyConfig } from './invalid-proxy-config.js';
export { default as masterOverridesKubeconfig } from './master-overrides-kubeconfig.js';
export { default as missingFlag } from './missing-flag.js';
export { default as removedFeature } from './removed-feature.js';
export { default as rootCaMissing } from './root-ca-missing.js';
export { default as serviceIpNotInSans } from './service-ip-not-in-sans.js';
export { default as unknownFlag } from './unknown-flag.js';
