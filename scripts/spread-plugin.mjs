// In Node.js 20, `{ ...old, added }` gives each new object a hidden class of its own. That makes it over ten times as
// slow to build, and every later read of it misses the inline cache. A literal that starts otherwise shares its class.
import { readFileSync } from 'node:fs';
import ts from 'typescript';

const MAY_START_WITH_SPREAD = /\{\s*(\.\.\.|\/[/*])/;
/** Changes nothing about the object, and survives minifying. */
const LEAD = '__proto__: Object.prototype, ';

function withLeads(path, source) {
  const parts = [];
  let position = 0;
  const visit = (node) => {
    if (ts.isObjectLiteralExpression(node) && node.properties.length > 1 && ts.isSpreadAssignment(node.properties[0])) {
      parts.push(source.slice(position, node.properties.pos));
      position = node.properties.pos;
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, source, ts.ScriptTarget.Latest));
  return [...parts, source.slice(position)].join(LEAD);
}

export const esbuildSpreads = {
  name: 'spreads',
  setup(build) {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const source = readFileSync(path, 'utf8');
      return MAY_START_WITH_SPREAD.test(source) ? { contents: withLeads(path, source), loader: 'ts' } : undefined;
    });
  },
};
