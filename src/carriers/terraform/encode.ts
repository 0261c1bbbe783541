import { HOLE, Text } from '../../text/text.js';
import { hasMembers, type Data } from '../../values/data.js';

function quoted(text: Text): Text {
  return Text.concat([
    '"',
    text.replaceAll(/["\\\n\t\r]/, ({ whole }) => JSON.stringify(whole.value).slice(1, -1)),
    '"',
  ]);
}

export function toJson(data: Data): Text {
  if (data.type === 'scalar') return data.plain || data.text.value === HOLE ? data.text : quoted(data.text);
  if (data.open) return Text.hole({ written: '(JSON)', reason: 'only partly known' }, data.at);
  if (data.type === 'list') return Text.concat(['[', Text.join(data.items.map(toJson), ',', data.at), ']']);
  const entries = data.entries.map(({ key, value }) => Text.concat([quoted(key), ':', toJson(value)]));
  return Text.concat(['{', Text.join(entries, ',', data.at), '}']);
}

/** Block YAML. Keys are bare where they can be, since a file is often recognised by the look of its keys. */
export function toYaml(data: Data): Text {
  return Text.concat([Text.join(yamlLines(data), '\n'), '\n']);
}

function isInline(data: Data): boolean {
  return data.type === 'scalar' || (!data.open && !hasMembers(data));
}

function yamlLines(data: Data): Text[] {
  if (data.type === 'scalar' || isInline(data)) return [toJson(data)];
  const members =
    data.type === 'list'
      ? data.items.map((value) => ({ head: Text.derived('-', value.at), value }))
      : data.entries.map(({ key, value }) => ({
          head: Text.concat([/^[A-Za-z][\w./-]*$/.test(key.value) ? key : quoted(key), ':']),
          value,
        }));
  const lines = members.flatMap(({ head, value }) =>
    isInline(value)
      ? [Text.concat([head, ' ', toJson(value)])]
      : [head, ...yamlLines(value).map((line) => Text.concat(['  ', line]))],
  );
  return data.open ? [...lines, Text.hole({ written: '...', reason: 'only partly known' }, data.at)] : lines;
}
