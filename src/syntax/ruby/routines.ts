import * as prism from '@ruby/prism/src/nodes.js';
import { sliceAt, type Builder } from './builder.js';
import type { Routine } from './tree.js';

function writtenParameters(list: prism.Node | null): prism.Node[] {
  const inner = list instanceof prism.BlockParametersNode ? list.parameters : list;
  return inner?.compactChildNodes().filter((each) => !(each instanceof prism.ImplicitRestNode)) ?? [];
}

/** A block, a lambda or a method. */
export function routineOf(
  { parameters: list, body: statements }: Pick<prism.BlockNode, 'parameters' | 'body'>,
  builder: Builder,
): Routine {
  const body = builder.body(statements);
  if (list instanceof prism.ItParametersNode) return { parameters: ['it'], body };
  if (list instanceof prism.NumberedParametersNode)
    return { parameters: Array.from({ length: list.maximum }, (_, index) => `_${index + 1}`), body };
  const all = writtenParameters(list).flatMap((parameter, argument) => {
    const isGroup = parameter instanceof prism.MultiTargetNode;
    return (isGroup ? parameter.compactChildNodes() : [parameter]).map((each, item) => {
      const [, gathering, name = '', sign] =
        /^(\*\*?|&)?(\w*) *([=:])?/.exec(sliceAt(builder.text, each.location).value) ?? [];
      const hasDefault =
        each instanceof prism.OptionalParameterNode || each instanceof prism.OptionalKeywordParameterNode;
      return {
        name,
        kind: gathering ?? sign,
        fallback: hasDefault ? builder.node(each.value) : undefined,
        place: isGroup ? ([argument, item] as const) : ([argument] as const),
      };
    });
  });
  return {
    parameters: all.map(({ name }) => name),
    options: new Map(all.flatMap(({ name, kind, fallback }) => (kind ? [[name, { kind, fallback }] as const] : []))),
    places: all.some(({ place }) => place.length > 1) ? all.map(({ place }) => place) : undefined,
    body,
  };
}
