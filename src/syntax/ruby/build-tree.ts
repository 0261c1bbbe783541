import type { Location } from '@ruby/prism/src/location.js';
import * as prism from '@ruby/prism/src/nodes.js';
import type { Text } from '../../text/text.js';
import { sliceAt, type Builder } from './builder.js';
import { routineOf } from './routines.js';
import { partsOf } from './strings.js';
import type { Node, Routine } from './tree.js';

const LITERAL = /^(-?\d+(_\d+)*(\.\d+)?|true|false|nil)$/;
const NAME = /^(\$\d|(\$|@@?)?[A-Za-z_]\w*(::[A-Z]\w*)*)$/;

function isAny<Classes extends (new (...args: never[]) => object)[]>(
  node: prism.Node,
  ...classes: Classes
): node is Extract<prism.Node, InstanceType<Classes[number]>> {
  return classes.some((each) => node instanceof each);
}

function call(receiver: Node | undefined, name: string, args: readonly Node[], source: Text, block?: Routine): Node {
  return { kind: 'call', receiver, name, args, source, block };
}

/** Reduces Ruby's many kinds of node to the few that are evaluated. Any other has an unknown value. */
export class TreeBuilder implements Builder {
  constructor(readonly text: Text) {}

  body(node: prism.Node | null | undefined): Node[] {
    if (node instanceof prism.BeginNode || node instanceof prism.ElseNode) return this.body(node.statements);
    return (node instanceof prism.StatementsNode ? node.body : node ? [node] : []).map((each) => this.node(each));
  }

  node(node: prism.Node): Node {
    const source = this.#at(node.location);
    return (
      this.#call(node, source) ??
      this.#value(node, source) ??
      this.#assignment(node, source) ??
      // Messages quote it, so the first line stands for all of a construct.
      this.#construct(node, source.splitOnce('\n')[0]) ??
      this.#word(source)
    );
  }

  #at(first: Location, last?: Location): Text {
    return sliceAt(this.text, first, last);
  }

  #all(list: prism.ArgumentsNode | null): Node[] {
    return list?.arguments_.map((each) => this.node(each)) ?? [];
  }

  #word(source: Text): Node {
    if (LITERAL.test(source.value)) return { kind: 'literal', source };
    return NAME.test(source.value) ? call(undefined, source.value, [], source) : { kind: 'other', source };
  }

  #value(node: prism.Node, source: Text): Node | undefined {
    if (node instanceof prism.SymbolNode && !node.openingLoc)
      return { kind: 'string', parts: partsOf(node, this), source: this.#at(node.contentLoc) };
    if (isAny(node, prism.StringNode, prism.SymbolNode, prism.InterpolatedStringNode, prism.InterpolatedSymbolNode))
      return { kind: 'string', parts: partsOf(node, this), source };
    if (node instanceof prism.ArrayNode)
      return { kind: 'array', items: node.elements.map((each) => this.node(each)), source };
    if (isAny(node, prism.HashNode, prism.KeywordHashNode))
      return { kind: 'hash', pairs: node.elements.map((each) => this.#pair(each)), source };
    if (node instanceof prism.ParenthesesNode) return this.body(node.body).at(-1);
    if (node instanceof prism.RescueModifierNode) return this.node(node.expression);
    if (node instanceof prism.MatchWriteNode) return this.node(node.call);
    // `{ name: }`
    return node instanceof prism.ImplicitNode ? this.#word(source.slice(0, source.length - 1)) : undefined;
  }

  #pair(element: prism.Node): readonly [Node, Node] {
    if (element instanceof prism.AssocNode) return [this.node(element.key), this.node(element.value)];
    const spread = this.node(element);
    return [spread, spread];
  }

  #call(node: prism.Node, source: Text): Node | undefined {
    if (node instanceof prism.CallNode) return node.equalLoc ? undefined : this.#send(node);
    if (isAny(node, prism.AndNode, prism.OrNode, prism.RangeNode) && node.left && node.right)
      return call(this.node(node.left), this.#at(node.operatorLoc).value, [this.node(node.right)], source);
    if (isAny(node, prism.ReturnNode, prism.NextNode, prism.BreakNode, prism.YieldNode))
      return call(undefined, this.#at(node.keywordLoc).value, this.#all(node.arguments_), source);
    if (node instanceof prism.DefinedNode) return call(undefined, 'defined?', [this.node(node.value)], source);
    if (node instanceof prism.LambdaNode) return call(undefined, 'lambda', [], source, routineOf(node, this));
    const spread = isAny(node, prism.SplatNode, prism.AssocSplatNode) ? node.compactChildNodes()[0] : undefined;
    return spread && call(this.node(spread), node instanceof prism.SplatNode ? '*@' : '**@', [], source);
  }

  /** Its source ends before its block. */
  #send({ receiver, name, block, arguments_: list, location, messageLoc, closingLoc }: prism.CallNode): Node {
    const isWritten = block instanceof prism.BlockNode;
    const source = this.#at(location, (isWritten && (closingLoc ?? list?.location ?? messageLoc)) || location);
    const routine = isWritten ? routineOf(block, this) : this.#shortBlock(block);
    const args = [...this.#all(list), ...(block && !routine ? [this.node(block)] : [])];
    return call(receiver ? this.node(receiver) : undefined, name, args, source, routine);
  }

  /** The block that `&:name` stands for. */
  #shortBlock(block: prism.Node | null): Routine | undefined {
    if (!(block instanceof prism.BlockArgumentNode && block.expression instanceof prism.SymbolNode)) return undefined;
    const source = this.#at(block.location);
    return { parameters: ['it'], body: [call(call(undefined, 'it', [], source), source.value.slice(2), [], source)] };
  }

  #assignment(node: prism.Node, source: Text): Node | undefined {
    const given = node instanceof prism.CallNode ? node.arguments_?.arguments_.at(-1) : node.compactChildNodes().at(-1);
    const sign =
      'equalLoc' in node
        ? node.equalLoc
        : 'binaryOperatorLoc' in node
          ? node.binaryOperatorLoc
          : 'operatorLoc' in node
            ? node.operatorLoc
            : null;
    const [, operator] = (sign && /^([^=]*)=$/.exec(this.#at(sign).value)) ?? [];
    if (!given || !sign || operator === undefined || node instanceof prism.DefNode) return undefined;
    const target = this.#target(node, this.text.slice(node.location.startOffset, sign.startOffset).trim());
    const value = operator === '' ? this.node(given) : call(target, operator, [this.node(given)], source);
    return { kind: 'assignment', target, value, source };
  }

  #target(node: prism.Node, source: Text): Node {
    if (isAny(node, prism.MultiWriteNode, prism.MultiTargetNode)) {
      const all = [...node.lefts, ...(node.rest ? [node.rest] : []), ...node.rights];
      return { kind: 'array', items: all.map((each) => this.#target(each, this.#at(each.location))), source };
    }
    if (!('receiver' in node) || !node.receiver)
      return call(undefined, source.value.replace(/^\*|^.*::/, ''), [], source);
    const name = /\w+$/.exec(source.value)?.[0] ?? '[]';
    const keys = name === '[]' && 'arguments_' in node ? (node.arguments_?.arguments_.slice(0, 1) ?? []) : [];
    return call(
      this.node(node.receiver),
      name,
      keys.map((key) => this.node(key)),
      source,
    );
  }

  #construct(node: prism.Node, source: Text): Node | undefined {
    if (isAny(node, prism.IfNode, prism.UnlessNode)) {
      const arms =
        node instanceof prism.IfNode ? [node.statements, node.subsequent] : [node.elseClause, node.statements];
      return { kind: 'if', test: this.node(node.predicate), arms: arms.map((arm) => this.body(arm)), source };
    }
    if (node instanceof prism.CaseNode) return this.#case(node)[0];
    if (node instanceof prism.DefNode) return { kind: 'def', name: node.name, ...routineOf(node, this), source };
    if (node instanceof prism.BeginNode) return { kind: 'other', runs: { body: this.body(node) }, source };
    if (isAny(node, prism.ClassNode, prism.ModuleNode)) {
      const name = this.#at(node.constantPath.location).value;
      return { kind: 'other', defines: { name, body: this.body(node.body) }, source };
    }
    if (node instanceof prism.ForNode) {
      const parameters = this.#at(node.index.location).value.match(/\w+/g) ?? [];
      return call(this.node(node.collection), 'each', [], source, { parameters, body: this.body(node.statements) });
    }
    if (!isAny(node, prism.WhileNode, prism.UntilNode)) return undefined;
    const holds = this.node(node.predicate);
    const test = node instanceof prism.UntilNode ? call(holds, '!', [], source) : holds;
    return { kind: 'other', runs: { body: this.body(node.statements), test }, source };
  }

  /** A chain of conditions. */
  #case({ predicate, conditions, elseClause }: prism.CaseNode): Node[] {
    const subject = predicate && this.node(predicate);
    return conditions.reduceRight<Node[]>((rest, arm) => {
      const [first, last] = arm instanceof prism.WhenNode ? [arm.conditions[0], arm.conditions.at(-1)] : [];
      if (!(arm instanceof prism.WhenNode) || !first || !last) return rest;
      const source = this.#at(first.location, last.location);
      const test = arm.conditions
        .map((value) => (subject ? call(subject, '===', [this.node(value)], source) : this.node(value)))
        .reduce((all, other) => call(all, '||', [other], source), {
          kind: 'literal',
          source: source.rewritten('false'),
        });
      return [{ kind: 'if', test, arms: [this.body(arm.statements), rest], source }];
    }, this.body(elseClause));
  }
}
