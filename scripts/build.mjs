import { build } from 'esbuild';
import { esbuildSchemas } from './schema-plugin.mjs';

await build({
  entryPoints: { cli: 'src/cli/main.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  plugins: [esbuildSchemas],
  alias: { 'string-width': './src/report/formats/no-padding.ts' },
  logLevel: 'warning',
});
