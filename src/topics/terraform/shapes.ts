import type { Block, Expression } from '../../syntax/hcl/tree.js';
import { only } from '../../values/collections.js';
import { calledFolder, declaredIn, type TerraformModule, type Use } from './modules.js';

/** What the files tell of a value's type, whatever a provider or a caller gives. */
export type Shape =
  | { readonly kind: 'single' }
  | { readonly kind: 'list' | 'set' | 'map'; readonly item?: Shape | undefined }
  | {
      readonly kind: 'object';
      readonly fields: ReadonlyMap<string, () => Shape | undefined>;
      readonly required?: readonly string[];
    }
  /** Only its provider knows its attributes. */
  | { readonly kind: 'resource' };

const SINGLE: Shape = { kind: 'single' };
const RETURNS: readonly (readonly [RegExp, Shape])[] = [
  [
    /^(join|format|file|templatefile|jsonencode|yamlencode|length|cidrhost|cidrsubnet|tostring|replace|trimspace)$/,
    SINGLE,
  ],
  [/^(concat|flatten|keys|values|split|range|formatlist|tolist|compact|distinct|sort|slice)$/, { kind: 'list' }],
  [/^toset$/, { kind: 'set' }],
];

type ObjectExpression = Extract<Expression, { kind: 'object' }>;

/** The word or the string without interpolations that an expression is. */
export function wordOf(expression: Expression): string | undefined {
  const isPlain = expression.kind === 'template' && expression.parts.every(({ kind }) => kind === 'text');
  return isPlain ? expression.parts.map((part) => (part.kind === 'text' ? part.text.value : '')).join('') : undefined;
}

function objectOf({ items }: ObjectExpression, shapeOf: (value: Expression) => Shape | undefined): Shape {
  const fields = items.flatMap(({ key, value }) => {
    const name = wordOf(key);
    return name === undefined ? [] : [[name, () => shapeOf(value)] as const];
  });
  return fields.length === items.length ? { kind: 'object', fields: new Map(fields) } : { kind: 'map' };
}

/** The shape that a `type` constraint gives. */
export function shapeOfType(type: Expression | undefined): Shape | undefined {
  if (type?.kind === 'name') return /^(string|number|bool)$/.test(type.source.value) ? SINGLE : undefined;
  if (type?.kind !== 'call') return undefined;
  const {
    name,
    args: [inner],
  } = type;
  if (name === 'optional') return shapeOfType(inner);
  if (name === 'list' || name === 'set' || name === 'map') return { kind: name, item: shapeOfType(inner) };
  if (name !== 'object' || inner?.kind !== 'object') return undefined;
  const required = inner.items.flatMap(({ key, value }) =>
    value.kind === 'call' && value.name === 'optional' ? [] : (wordOf(key) ?? []),
  );
  const shape = objectOf(inner, shapeOfType);
  return shape.kind === 'object' ? { ...shape, required } : undefined;
}

/** A shape that holds for any of several values: of objects, a field is missing only if all lack it. */
function commonShape(shapes: readonly (Shape | undefined)[]): Shape | undefined {
  if (shapes.length === 0) return undefined;
  if (shapes.every((shape) => shape?.kind === 'single')) return SINGLE;
  if (!shapes.every((shape) => shape?.kind === 'object')) return undefined;
  const names = shapes.flatMap(({ fields }) => [...fields.keys()]);
  return {
    kind: 'object',
    fields: new Map(names.map((name) => [name, () => commonShape(shapes.map(({ fields }) => fields.get(name)?.()))])),
  };
}

function memberOf(shape: Shape | undefined): Shape | undefined {
  if (shape?.kind === 'object') return commonShape([...shape.fields.values()].map((field) => field()));
  return shape && 'item' in shape ? shape.item : undefined;
}

/** Where an expression stands: in which block, and among which names of loops. */
export type Surroundings = Partial<Pick<Use, 'owner' | 'bound' | 'parents'>>;

/** Works out the shapes of one module's expressions. */
export class Shapes {
  readonly declared: ReadonlyMap<string, Block>;
  readonly #known = new Map<Expression, Shape | undefined>();

  constructor(
    private readonly module: TerraformModule,
    private readonly modules: ReadonlyMap<string, TerraformModule>,
  ) {
    this.declared = declaredIn(module);
  }

  of(expression: Expression | undefined, around: Surroundings = {}): Shape | undefined {
    if (!expression) return undefined;
    if (!this.#known.has(expression)) {
      // A value that refers to itself finds this.
      this.#known.set(expression, undefined);
      this.#known.set(expression, this.#compute(expression, around));
    }
    return this.#known.get(expression);
  }

  #compute(expression: Expression, around: Surroundings): Shape | undefined {
    const { value } = expression.source;
    switch (expression.kind) {
      case 'literal':
        return value === 'null' ? undefined : SINGLE;
      case 'template': {
        const [first, second] = expression.parts;
        return first?.kind === 'interpolation' && !second ? this.of(first.expression, around) : SINGLE;
      }
      case 'tuple':
        return { kind: 'list', item: commonShape(expression.items.map((item) => this.of(item, around))) };
      case 'object':
        return objectOf(expression, (field) => this.of(field, around));
      case 'for': {
        const isPassedOn = expression.value.source.value === expression.names.at(-1) && !value.includes('...');
        const item = isPassedOn ? memberOf(this.of(expression.collection, around)) : undefined;
        return { kind: expression.key ? 'map' : 'list', item };
      }
      case 'call':
        return RETURNS.find(([names]) => names.test(expression.name))?.[1];
      case 'name':
        return this.#ofLoopName(expression, around);
      case 'index': {
        const isBound = around.bound?.includes(value.replace(/[.[][^]*/, '')) === true;
        if (value === 'each.value' && !isBound)
          return memberOf(this.of(around.owner?.attributes.get('for_each')?.value));
        const block = isBound ? undefined : this.declared.get(value);
        if (block) return this.#ofBlock(block, value);
        const [target, key] = [this.of(expression.target, around), wordOf(expression.key)];
        if (target?.kind === 'resource' && /^(id|arn|(public|private)_ip|ipv4_address)$/.test(key ?? '')) return SINGLE;
        if (target?.kind === 'list' && key !== undefined && !/^\d+$/.test(key)) return undefined;
        return target?.kind === 'object' && key !== undefined ? target.fields.get(key)?.() : memberOf(target);
      }
      default:
        return undefined;
    }
  }

  /** A name that one `for` around it binds, and no other loop, template or `dynamic` block. */
  #ofLoopName({ source }: Expression, { owner, bound = [], parents = [] }: Surroundings): Shape | undefined {
    const loop = only(
      parents.filter((outer) => outer.kind === 'for').filter(({ names }) => names.includes(source.value)),
    );
    const depth = bound.indexOf(source.value);
    if (!loop || depth === -1 || depth !== bound.lastIndexOf(source.value)) return undefined;
    const collection = this.of(loop.collection, {
      ...(owner && { owner }),
      bound: bound.slice(0, depth - loop.names.indexOf(source.value)),
      parents: parents.slice(0, parents.indexOf(loop)),
    });
    if (loop.names.at(-1) === source.value) return memberOf(collection);
    return collection && collection.kind !== 'set' ? SINGLE : undefined;
  }

  #ofBlock(block: Block, address: string): Shape | undefined {
    const { type, attributes } = block;
    if (type === 'variable') return shapeOfType(attributes.get('type')?.value);
    if (type === 'locals') return this.of(attributes.get(address.slice('local.'.length))?.value);
    const item = type === 'module' ? this.#ofOutputs(block) : ({ kind: 'resource' } as const);
    return attributes.has('count') ? { kind: 'list', item } : attributes.has('for_each') ? { kind: 'map', item } : item;
  }

  #ofOutputs(block: Block): Shape | undefined {
    const child = this.modules.get(calledFolder(this.module.folder, block) ?? '\0');
    if (!child?.isWhole || child.mayHide('output')) return undefined;
    const outputs = child.blocks.flatMap(({ type, labels }) => (type === 'output' ? labels : []));
    return { kind: 'object', fields: new Map(outputs.map((name) => [name, () => undefined])) };
  }
}
