import { build } from 'esbuild';
import { esbuildSchemas } from './schema-plugin.mjs';

/** Makes one CommonJS file of each entry point, with all its libraries: that is what starts fastest. */
export function bundle(entryPoints, outdir, options = {}) {
  return build({
    ...options,
    entryPoints,
    outdir,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    plugins: [esbuildSchemas, ...(options.plugins ?? [])],
    loader: { '.wasm': 'base64' },
    alias: {
      'string-width': './src/report/formats/no-padding.ts',
      // The same parser as its build for Node.js, which reads a debugging variable from the environment at every token.
      yaml: './node_modules/yaml/browser/index.js',
      // Its main file loads the others in a way that cannot be bundled.
      'jsonc-parser': './node_modules/jsonc-parser/lib/esm/main.js',
    },
    metafile: true,
    logLevel: 'warning',
  });
}
