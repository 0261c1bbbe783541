export { default as missingFile } from './missing-file.js';
export { default as missingPermission } from './missing-permission.js';
export { default as selectorMismatch } from './selector-mismatch.js';
export { default as unknownField } from './unknown-field.js';
export { default as unknownName } from './unknown-name.js';
export { default as unquotedValue } from './unquoted-value.js';
