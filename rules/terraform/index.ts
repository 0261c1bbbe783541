export { default as invalidConfig } from './invalid-config.js';
export { default as invalidNetwork } from './invalid-network.js';
export { default as listAsValue } from './list-as-value.js';
export { default as missingFile } from './missing-file.js';
export { default as notInterpolated } from './not-interpolated.js';
export { default as undefinedReference } from './undefined-reference.js';
export { default as undefinedTemplateVariable } from './undefined-template-variable.js';
export { default as wrongType } from './wrong-type.js';
