import { build } from 'esbuild';
import { esbuildSchemas } from './schema-plugin.mjs';

/** Makes one CommonJS file of each entry point, with all its libraries: that is what starts fastest. */
export function bundle(entryPoints, outdir) {
  return build({
    entryPoints,
    outdir,
    outExtension: { '.js': '.cjs' },
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    plugins: [esbuildSchemas],
    alias: { 'string-width': './src/report/formats/no-padding.ts' },
    metafile: true,
    logLevel: 'warning',
  });
}
