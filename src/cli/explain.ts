import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CATALOGUE, ruleNamed, selectorProblem, wildcardOf } from '../engine/catalogue.js';
import { ruleList, rulePage, type Examples } from '../report/rule-page.js';
import { UsageError } from '../source/usage-error.js';
import type { Invocation } from './arguments.js';
import { EXIT, print, type ExitStatus } from './terminal.js';

export function explainCommand({ flags, operands }: Invocation): ExitStatus {
  const [selector, extra] = operands;
  if (extra !== undefined) throw new UsageError('`preflint explain` takes one rule');
  const problem = selector === undefined ? undefined : selectorProblem(selector);
  if (problem !== undefined) throw new UsageError(problem);
  const rule = ruleNamed(selector ?? '');
  const listed = CATALOGUE.filter(({ id }) => selector === undefined || wildcardOf(id) === selector);
  print(rule ? rulePage(rule, examplesOf(rule.id)) : ruleList(listed), flags);
  return EXIT.clean;
}

/** They lie beside the bundle and not in it, so that other commands start without them. */
function examplesOf(ruleId: string): Examples | undefined {
  return (JSON.parse(readFileSync(join(__dirname, 'examples.json'), 'utf8')) as Record<string, Examples>)[ruleId];
}
