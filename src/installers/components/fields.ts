import { listed, nearest } from '../../text/wording.js';
import type { FieldFormats } from './checks.js';
import type { ConfigDocument } from './documents.js';
import { DURATION } from './formats.js';
import { APIS, fieldsUnder, schemaOf, type SchemaFault } from './schema.js';

/** What the author of an unknown field most likely meant, as the end of a sentence. */
export function explainField(
  { apiVersion, kind }: ConfigDocument,
  fault: SchemaFault & { kind: 'unknown' },
): string | undefined {
  const name = fault.key.value;
  const sibling = nearest(name, fault.siblings);
  if (sibling !== undefined) return `did you mean \`${sibling}\`?`;
  const homes = [...APIS].flatMap(([api, { kinds }]) =>
    Object.entries(kinds).flatMap(([owner, schema]) =>
      fieldsUnder(schema)
        .filter(({ path }) => path.at(-1) === name)
        .map(({ path }) => ({ api, owner, path: path.join('.') })),
    ),
  );
  const own = homes.filter(({ api, owner }) => api === apiVersion.value && owner === kind.value);
  if (own.length > 0)
    return `it belongs at ${listed(
      own.map(({ path }) => `\`${path}\``),
      'or',
    )}`;
  const home = homes.find(({ owner }) => owner === kind.value) ?? homes[0];
  if (!home) return undefined;
  return home.owner === kind.value
    ? `it is a field of ${home.api}`
    : `it belongs in the ${home.owner}, at \`${home.path}\``;
}

/** The fields of a document that Go decodes as durations. */
export function durationFields({ apiVersion, kind }: ConfigDocument): FieldFormats {
  return fieldsUnder(schemaOf(apiVersion.value, kind.value) ?? {})
    .filter(({ schema }) => schema.title === 'duration')
    .map(({ path }) => [path.join('.').replace(/^bootstrapTokens/, '$&.*'), DURATION]);
}
