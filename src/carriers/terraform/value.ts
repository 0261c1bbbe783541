import type { FileArtifact } from '../../artifacts/file.js';
import type { Placement } from '../../artifacts/placement.js';
import type { Journal } from '../../source/journal.js';
import { withoutChoices, type Fragment } from '../../syntax/template-variants.js';
import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { isHole, scalar, type Data, type Scalar } from '../../values/data.js';
import { literal, textOf } from '../evaluated.js';
import { renderingsOf } from '../renderings.js';

/** A string that remembers more than its text. */
export interface Rendered extends Scalar {
  /** Its text with the conditionals that are still open. */
  readonly fragments: readonly Fragment[];
  /** The file of the repository that it is the content or rendering of. */
  readonly path?: string | undefined;
  /** Where it is downloaded from. */
  readonly url?: Text | undefined;
}

/** A function of the language. Undefined where the arguments do not decide the result. */
export type Builtin = (args: readonly Data[], source: Text) => Data | undefined;

/** What is known of an unknown value. */
export interface Sketch {
  /** It is one of these lists, by a condition. */
  readonly choice?: { readonly condition: string; readonly arms: readonly (readonly Data[])[] } | undefined;
  /** It is a map whose members all look like this. */
  readonly typical?: Data | undefined;
  /** It is a resource or a module, and these are the attributes that the files give it. */
  readonly fields?: ((name: string) => Data | undefined) | undefined;
  /** Terraform fails to get it, so `try` moves on. */
  readonly isMissing?: boolean | undefined;
}

export type Sketched = Scalar & Sketch;

export function sketchOf(data: Data): Sketch {
  const { choice, typical, fields, isMissing } = data as Sketch;
  return { choice, typical, fields, isMissing };
}

export function rendered(fragments: readonly Fragment[], at: Span, path?: string): Rendered {
  return { ...scalar(withoutChoices(fragments, at)), fragments, path };
}

export function isRendered(data: Data): data is Rendered {
  return 'fragments' in data;
}

export function unknownValue(source: Text, symbol?: string, reason = 'known only when Terraform runs'): Scalar {
  const written = source.display.replace(/\n[^]*/, ' ...');
  return scalar(Text.hole({ written, symbol, reason }, source.at));
}

export function sketched(value: Scalar, sketch: Sketch): Sketched {
  return { ...value, ...sketch };
}

export function itemsOf(data: Data | undefined): readonly Data[] | undefined {
  return data?.type === 'list' && !data.open ? data.items : undefined;
}

export function fragmentsOf(data: Data): readonly Fragment[] {
  return isRendered(data) ? data.fragments : [textOf(data)];
}

export function numberOf(data: Data | undefined): number | undefined {
  const written = literal(data) ?? '';
  return /^-?\d+(\.\d+)?$/.test(written) ? Number(written) : undefined;
}

export function truthOf(data: Data | undefined): boolean | undefined {
  const written = literal(data);
  return written === 'true' || written === 'false' ? written === 'true' : undefined;
}

/** Equal for two values that are sure to be equal. */
export function identityOf(data: Data): string | undefined {
  if (data.type === 'scalar') return isHole(data) ? data.text.holes[0]?.symbol : data.text.identity;
  const members = data.type === 'list' ? data.items : data.entries.flatMap(({ key, value }) => [scalar(key), value]);
  const identities = members.map((member) => (member.type === 'scalar' ? identityOf(member) : undefined));
  return data.open || identities.includes(undefined) ? undefined : `[${identities.join(',')}]`;
}

/** The keys and values that a loop goes through, if all of them are known to be there. */
export function membersOf(data: Data): { key: Data; value: Data }[] | undefined {
  if (data.type === 'scalar' || data.open) return undefined;
  if (data.type === 'mapping') return data.entries.map(({ key, value }) => ({ key: scalar(key), value }));
  return data.items.map((value, index) => ({ key: scalar(Text.derived(String(index), value.at), true), value }));
}

/** The files that a string may be. */
export function contentsOf(value: Data, placement: Placement, journal: Journal): FileArtifact[] {
  const { path, url }: Partial<Rendered> = isRendered(value) ? value : {};
  return renderingsOf(fragmentsOf(value), value.at, placement, journal).map((rendering) => ({
    ...rendering,
    path,
    url,
  }));
}
