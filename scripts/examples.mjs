import { readFileSync } from 'node:fs';
import glob from 'fast-glob';

/** The broken and the repaired fixture of each rule, in the shape that `src/report/rule-page.ts` takes. */
export function readExamples() {
  const examples = {};
  for (const path of glob.sync('*/*/{broken,repaired}/**', { cwd: 'fixtures', dot: true }).sort()) {
    const [area, name, kind, ...rest] = path.split('/');
    const rule = (examples[`${area}/${name}`] ??= { broken: {}, repaired: {} });
    rule[kind][rest.join('/')] = readFileSync(`fixtures/${path}`, 'base64');
  }
  return examples;
}
