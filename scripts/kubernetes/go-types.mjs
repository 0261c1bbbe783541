// Reads struct definitions from the reflection data of a Go program (64-bit ELF, Go 1.19 or later).
import { readFileSync } from 'node:fs';

const KINDS = { 1: 'boolean', 13: 'number', 14: 'number', 21: 'map', 22: 'pointer', 23: 'slice', 24: 'string' };
const STRUCT = 25;
const OFFSETS = { flags: 20, kind: 23, name: 40, element: 48, mapElement: 56, fields: 56, fieldCount: 64 };
const FIELD_SIZE = 24;
const NAME_HAS_EXTRA_STAR = 2;
const NAME_HAS_TAG = 2;

function sectionOf(elf, wanted) {
  const [table, size, count] = [Number(elf.readBigUInt64LE(0x28)), elf.readUInt16LE(0x3a), elf.readUInt16LE(0x3c)];
  const headers = Array.from({ length: count }, (_, index) => {
    const word = (offset) => Number(elf.readBigUInt64LE(table + index * size + offset));
    return { name: elf.readUInt32LE(table + index * size), address: word(16), offset: word(24), size: word(32) };
  });
  const names = headers[elf.readUInt16LE(0x3e)].offset;
  return headers.find(({ name }) => elf.toString('latin1', names + name, elf.indexOf(0, names + name)) === wanted);
}

export class GoTypes {
  #elf;
  #data;
  /** Types refer to their names by offsets from here. */
  #base;

  constructor(path) {
    this.#elf = readFileSync(path);
    // A position-independent program keeps its types in a section of their own.
    this.#data = sectionOf(this.#elf, '.data.rel.ro') ?? sectionOf(this.#elf, '.rodata');
    const links = sectionOf(this.#elf, '.data.rel.ro.typelink') ?? sectionOf(this.#elf, '.typelink');
    this.linked = Array.from({ length: links.size / 4 }, (_, index) => this.#elf.readInt32LE(links.offset + index * 4));
    // An external linker may put a few bytes of its own first.
    const starts = Array.from({ length: 128 }, (_, index) => this.#data.offset + index * 32);
    this.#base = starts.find((start) =>
      this.linked.slice(0, 50).every((link) => (this.#elf[start + link + OFFSETS.kind] & 31) === 22),
    );
  }

  /** The struct with a name such as `v1beta4.InitConfiguration`, if the program has it. */
  struct(name) {
    const pointer = this.linked.map((link) => this.#base + link).find((type) => this.nameOf(type) === `*${name}`);
    return pointer && this.elementOf(pointer);
  }

  kindOf(type) {
    const kind = this.#elf[type + OFFSETS.kind] & 31;
    return kind === STRUCT ? 'struct' : (KINDS[kind] ?? 'integer');
  }

  nameOf(type) {
    const { text } = this.#string(this.#base + this.#elf.readInt32LE(type + OFFSETS.name) + 1);
    return this.#elf[type + OFFSETS.flags] & NAME_HAS_EXTRA_STAR ? text.slice(1) : text;
  }

  elementOf(type) {
    return this.#follow(type + (this.kindOf(type) === 'map' ? OFFSETS.mapElement : OFFSETS.element));
  }

  /** Each field's type and its key in JSON, which is empty for an inlined struct. */
  fieldsOf(type) {
    const first = this.#follow(type + OFFSETS.fields);
    return Array.from({ length: this.#elf.readUInt32LE(type + OFFSETS.fieldCount) }, (_, index) => {
      const entry = this.#follow(first + index * FIELD_SIZE);
      const name = this.#string(entry + 1);
      const tag = this.#elf[entry] & NAME_HAS_TAG ? this.#string(name.end).text : '';
      return { key: /json:"([^",]*)/.exec(tag)?.[1] ?? name.text, type: this.#follow(first + index * FIELD_SIZE + 8) };
    });
  }

  #follow(offset) {
    return Number(this.#elf.readBigUInt64LE(offset)) - this.#data.address + this.#data.offset;
  }

  #string(offset) {
    const isLong = this.#elf[offset] > 127;
    const length = (this.#elf[offset] & 127) + (isLong ? this.#elf[offset + 1] << 7 : 0);
    const start = offset + (isLong ? 2 : 1);
    return { text: this.#elf.toString('utf8', start, start + length), end: start + length };
  }
}
