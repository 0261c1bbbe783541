/** The build compiles the schema: see `scripts/schema-plugin.mjs`. Each error has its `data` and `parentSchema`. */
declare module '*.schema.json?validator' {
  import type { ValidateFunction } from 'ajv';

  const validate: ValidateFunction;
  export default validate;
}
