import { isAlias, isMap, isScalar, type Document, type ParsedNode, type Scalar as YamlScalar } from 'yaml';
import type { Span } from '../../text/span.js';
import { Text } from '../../text/text.js';
import { get, getEntries, scalar, type Data, type Entry, type Scalar } from '../../values/data.js';
import type { ReportProblem } from '../plugins.js';
import { HOLE_LINE_MARK } from './hole-lines.js';
import { scalarText } from './scalar-text.js';

/** Aliases share nodes, so a small file can stand for a huge tree that every later walk would have to visit. */
const MAX_ALIASED_NODES = 200_000;

const HOLE_LINE_FOLLOWS = new RegExp(`(?:[ \\t]*(?:#.*)?\\n)*?[ \\t]*${HOLE_LINE_MARK}`, 'y');

/** Most scalars of a large manifest are never looked at, so each is mapped on first use. */
class LazyScalar implements Scalar {
  readonly type = 'scalar';
  readonly plain: boolean;
  readonly tag: string | undefined;
  #text: Text | undefined;
  readonly #node: YamlScalar.Parsed;
  readonly #source: Text;

  constructor(node: YamlScalar.Parsed, source: Text) {
    this.#node = node;
    this.#source = source;
    this.tag = node.tag;
    this.plain = node.type === 'PLAIN' && node.tag !== 'tag:yaml.org,2002:str' && node.tag !== '!unsafe';
  }

  get text(): Text {
    return (this.#text ??= this.#read());
  }

  get at(): Span {
    return this.#source.spanOf(this.#node.range[0], this.#node.range[1]);
  }

  #read(): Text {
    const text = scalarText(this.#node, this.#source);
    const isEncrypted = this.tag === '!vault' || text.value.startsWith('ENC[AES256_GCM');
    return isEncrypted ? Text.hole({ written: '(encrypted)', reason: 'encrypted', single: true }, this.at) : text;
  }
}

/** SOPS adds this key when it encrypts a document, and takes it out again before any tool reads it. */
function withoutSopsMetadata(data: Data): Data {
  if (data.type !== 'mapping' || !get(data, 'sops', 'mac')) return data;
  return { ...data, entries: data.entries.filter(({ key }) => key.value !== 'sops') };
}

/** Converts one document, resolving aliases and merge keys. */
export function toData(document: Document.Parsed, source: Text, report: ReportProblem): Data {
  const open = source.value.slice(document.range[0], document.range[2]).includes(HOLE_LINE_MARK);
  const anchors = new Map<string, { data: Data; size: number }>();
  let nodes = 0;
  let aliasedNodes = 0;

  const placeOf = (node: ParsedNode): Span => source.spanOf(node.range[0], node.range[1]);
  const hole = (written: string, reason: string, at: Span): Data => scalar(Text.hole({ written, reason }, at));

  const empty = (offset: number): Data => {
    const nothing = source.slice(offset, offset);
    HOLE_LINE_FOLLOWS.lastIndex = offset;
    const isFilledIn = open && HOLE_LINE_FOLLOWS.test(source.value);
    return isFilledIn ? hole('(template)', 'filled in by a template', nothing.at) : scalar(nothing, true);
  };

  const resolve = (name: string, at: Span): Data => {
    const anchor = anchors.get(name);
    if (!anchor) {
      report('this alias has no anchor before it; a string that starts with `*` needs quotes', at);
    } else if (aliasedNodes <= MAX_ALIASED_NODES) {
      nodes += anchor.size;
      aliasedNodes += anchor.size;
      if (aliasedNodes <= MAX_ALIASED_NODES) return anchor.data;
      report(`aliases expand to more than ${MAX_ALIASED_NODES} values`, at, false);
    }
    return hole(`*${name}`, 'an alias that was not followed', at);
  };

  const mergedFrom = (value: Data): Entry[] => {
    // The first of several merged mappings wins, and with us the last entry does.
    const sources = value.type === 'list' ? value.items.toReversed() : [value];
    const entries = sources.flatMap((item) => getEntries(item));
    return entries.map((entry) => ({ ...entry, merged: true }));
  };

  const build = (node: ParsedNode): Data => {
    if (isAlias(node)) return resolve(node.source, placeOf(node));
    if (isScalar(node)) return node.range[0] === node.range[1] ? empty(node.range[0]) : new LazyScalar(node, source);
    if (!isMap(node)) return { type: 'list', at: placeOf(node), items: node.items.map(convert), open };
    const marker = node.flow && source.value.slice(node.range[0], node.range[1]);
    if (marker && /^\{[A-Z][A-Z\d_]+\}$/.test(marker)) return hole(marker, 'a blank to fill in', placeOf(node));
    const merged: Entry[][] = [];
    const own: Entry[] = [];
    for (const pair of node.items) {
      const key = convert(pair.key);
      const value = pair.value ? convert(pair.value) : empty(pair.key.range[1]);
      if (key.type !== 'scalar') {
        own.push({ key: Text.hole({ written: '{...}', reason: 'a collection used as a key' }, key.at), value });
      } else if (key.plain && key.text.value === '<<') merged.push(mergedFrom(value));
      else own.push({ key: key.text, value });
    }
    return { type: 'mapping', at: placeOf(node), entries: merged.length > 0 ? [...merged.flat(), ...own] : own, open };
  };

  const convert = (node: ParsedNode): Data => {
    const before = nodes++;
    const data = build(node);
    if (node.anchor) anchors.set(node.anchor, { data, size: nodes - before });
    return data;
  };

  return document.contents ? withoutSopsMetadata(convert(document.contents)) : empty(document.range[0]);
}
