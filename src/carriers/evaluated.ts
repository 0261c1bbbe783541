import { Text } from '../text/text.js';
import { scalar, type Data, type Scalar } from '../values/data.js';

// What the evaluators of Terraform's language and of Ruby do alike with their values.

/** The value of a string, number or boolean without holes. */
export function literal(data: Data | undefined): string | undefined {
  return data?.type === 'scalar' && !data.text.hasHoles ? data.text.value : undefined;
}

export function primitive(value: string | number | boolean, source: Text): Scalar {
  return scalar(source.rewritten(String(value)), true);
}

export function textOf(data: Data): Text {
  return data.type === 'scalar' ? data.text : Text.hole({ written: '(a collection)', reason: 'not a string' }, data.at);
}

/** What computing a value counts for against an evaluator's limit on steps. */
export function stepsFor(value: Data | undefined): number {
  if (value?.type === 'scalar') return value.text.weight / 100;
  return value?.type === 'list' ? value.items.length : 0;
}
