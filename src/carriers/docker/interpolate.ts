import type { Variable } from '../../artifacts/command.js';
import { Text } from '../../text/text.js';
import { TOO_LONG } from '../../values/weight.js';

const REFERENCE = /\$\$|\$(?:([A-Za-z_]\w*)|\{(\w+)(?:(:?[-?+])((?:[^{}]|\{[^{}]*\})*))?\})/;
const MAX_VALUE_LENGTH = 50_000;

/** Fills in `$NAME` and `${NAME:-default}` as Docker and compose do. A name that is not set is the caller's. */
export function interpolate(text: Text, variables: ReadonlyMap<string, Variable>): Text {
  return text.replaceAll(REFERENCE, ({ whole, groups: [, bare, braced, operator, operand] }) => {
    const name = (bare ?? braced)?.value;
    if (name === undefined) return whole.slice(1);
    const value = variables.get(name)?.value;
    const isPlain = operator?.value.endsWith('+') !== true;
    if (value && value.weight > MAX_VALUE_LENGTH) whole.at.file.limitsMet.add(TOO_LONG);
    else if (value && value.length > 0 && isPlain) return value.usedAt(whole.at);
    if (operand && operand.length > 0 && operator?.value.endsWith('-') && !value?.length)
      return interpolate(operand, variables);
    const symbol = isPlain ? `docker:${whole.at.file.path}:${name}` : undefined;
    return Text.hole({ written: whole.value, symbol, reason: 'set by the caller' }, whole.at);
  });
}
