import type { AnyNode as Node } from 'acorn';
import { cook, numberOf, Scanner } from './scanner.ts';

const LEVELS = [
  '??',
  '||',
  '&&',
  '|',
  '^',
  '&',
  '== != === !==',
  '< > <= >= in instanceof',
  '<< >> >>>',
  '+ -',
  '* / %',
  '**',
];
const PRECEDENCE = new Map(LEVELS.flatMap((level, i) => level.split(' ').map((operator) => [operator, i + 1])));
const LOGICAL_LEVELS = 3;

const ASSIGNMENT = /^(?:>>>?|<<|\*\*|&&|\|\||\?\?|[-+*/%&|^])?=$/;
const UNARY = /^(?:[-+!~]|typeof|void|delete)$/;
const KEYWORD_VALUES = new Map([true, false, null].map((value) => [String(value), value]));
const REGULAR_EXPRESSION = /\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\[])+\/\w*/y;
const TEMPLATE_PIECE = /[`}](?:[^`\\$]|\\.|\$(?!\{))*(?:`|\$\{)/sy;

const PATTERN_TYPES: Readonly<Record<string, string>> = {
  ArrayExpression: 'ArrayPattern',
  ObjectExpression: 'ObjectPattern',
  AssignmentExpression: 'AssignmentPattern',
  SpreadElement: 'RestElement',
};

/** A pattern reads as an expression until the `=` or `=>` after it. */
export function toPattern<T extends Node | null>(node: T): T {
  if (node?.type === 'ArrayExpression') node.elements.forEach(toPattern);
  if (node?.type === 'ObjectExpression') node.properties.forEach(toPattern);
  if (node?.type === 'Property') toPattern(node.value);
  if (node?.type === 'SpreadElement') toPattern(node.argument);
  return node && Object.assign(node, { type: PATTERN_TYPES[node.type] ?? node.type });
}

export abstract class ExpressionParser extends Scanner {
  /** Whether `await` and `yield` are operators here. */
  protected context = { async: false, generator: false };

  protected abstract block(): Node;

  /** Ends a node at the last token read. */
  protected node(type: Node['type'], start: number, parts?: object): Node {
    return { type, start, end: this.lastEnd, ...parts } as Node;
  }

  protected name(): Node {
    const { start } = this;
    if (this.kind !== 'name') this.fail();
    const name = cook(this.next());
    return this.node(name[0] === '#' ? 'PrivateIdentifier' : 'Identifier', start, { name: name.replace('#', '') });
  }

  /** Items with commas between them, up to and including `close`. */
  #list<T>(close: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.eat(close)) {
      items.push(item());
      if (!this.is(close)) this.expect(',');
    }
    return items;
  }

  #element(): Node {
    const { start } = this;
    return this.eat('...') ? this.node('SpreadElement', start, { argument: this.assignment() }) : this.assignment();
  }

  #parenthesized(): Node[] {
    this.expect('(');
    return this.#list(')', () => this.#element());
  }

  /** In the head of a `for`, `in` is not an operator. */
  expression(noIn = false): Node {
    const { start } = this;
    const expressions = [this.assignment(noIn)];
    while (this.eat(',')) expressions.push(this.assignment(noIn));
    return expressions.length > 1 ? this.node('SequenceExpression', start, { expressions }) : expressions[0]!;
  }

  assignment(noIn = false): Node {
    const { start } = this;
    if (this.context.generator && this.eat('yield')) {
      if (!this.startsLine() && (this.eat('*') || !/^[)\]},;:]?$/.test(this.token))) this.assignment(noIn);
      return this.node('YieldExpression', start);
    }
    const left = this.#binary(0, noIn);
    if (ASSIGNMENT.test(this.token)) {
      const operator = this.next();
      return this.node('AssignmentExpression', start, {
        operator,
        left: toPattern(left),
        right: this.assignment(noIn),
      });
    }
    if (!this.eat('?')) return left;
    const consequent = this.assignment();
    this.expect(':');
    return this.node('ConditionalExpression', start, { test: left, consequent, alternate: this.assignment(noIn) });
  }

  /** An arrow function takes no operator, so what follows it on the next line is another statement. */
  #isBareArrow(node: Node): boolean {
    return node.type === 'ArrowFunctionExpression' && node.end === this.lastEnd;
  }

  #binary(above: number, noIn: boolean): Node {
    const { start } = this;
    let left = this.#unary(noIn);
    for (;;) {
      const precedence = PRECEDENCE.get(this.token) ?? 0;
      if (precedence <= above || (noIn && this.is('in')) || this.#isBareArrow(left)) return left;
      const operator = this.next();
      const right = this.#binary(operator === '**' ? precedence - 1 : precedence, noIn);
      left = this.node(precedence > LOGICAL_LEVELS ? 'BinaryExpression' : 'LogicalExpression', start, {
        left,
        operator,
        right,
      });
    }
  }

  #unary(noIn = false): Node {
    const { start } = this;
    const isUpdate = () => this.is('++') || this.is('--');
    if (isUpdate() || UNARY.test(this.token)) {
      const type = isUpdate() ? 'UpdateExpression' : 'UnaryExpression';
      return this.node(type, start, { operator: this.next(), prefix: true, argument: this.#unary() });
    }
    if (this.context.async && this.eat('await'))
      return this.node('AwaitExpression', start, { argument: this.#unary() });
    const argument = this.#suffixes(start, this.primary(noIn), true);
    if (!isUpdate() || this.startsLine()) return argument;
    return this.node('UpdateExpression', start, { operator: this.next(), prefix: false, argument });
  }

  #suffixes(start: number, base: Node, withCalls: boolean): Node {
    if (this.#isBareArrow(base)) return base;
    let node = base;
    for (let isChain = false; ; ) {
      const optional = this.eat('?.');
      isChain ||= optional;
      if (withCalls && this.is('(')) {
        const args = this.#parenthesized();
        if (this.is('=>')) return this.#arrow(start, args, true);
        node = this.node('CallExpression', start, { callee: node, arguments: args, optional });
      } else if (this.eat('[')) {
        const property = this.expression();
        this.expect(']');
        node = this.node('MemberExpression', start, { object: node, property, computed: true, optional });
      } else if (optional || this.eat('.')) {
        node = this.node('MemberExpression', start, { object: node, property: this.name(), computed: false, optional });
      } else if (this.is('`')) {
        this.#template();
        node = this.node('TaggedTemplateExpression', start);
      } else {
        return isChain ? this.node('ChainExpression', start, { expression: node }) : node;
      }
    }
  }

  #template(): Node {
    const { start } = this;
    const [quasis, expressions]: [object[], Node[]] = [[], []];
    for (;;) {
      const piece = this.nextAs(TEMPLATE_PIECE).replace(/\r\n?/g, '\n');
      const tail = piece.endsWith('`');
      quasis.push({ value: { cooked: cook(piece.slice(1, tail ? -1 : -2)) } });
      if (tail) return this.node('TemplateLiteral', start, { quasis, expressions });
      expressions.push(this.expression());
    }
  }

  protected primary(noIn = false): Node {
    const { start, token, kind } = this;
    if (kind === 'number') return this.node('Literal', start, { value: numberOf(this.next()) });
    if (kind === 'string') return this.node('Literal', start, { value: cook(this.next().slice(1, -1)) });
    if (KEYWORD_VALUES.has(token)) return this.node('Literal', start, { value: KEYWORD_VALUES.get(this.next()) });
    if (token[0] === '/') return this.node('Literal', start, { regex: this.nextAs(REGULAR_EXPRESSION) });
    if (token === '`') return this.#template();
    if (this.startsFunction()) return this.function('FunctionExpression');
    if (token === 'class') return this.class('ClassExpression');
    if (this.eat('[')) {
      const elements = this.#list(']', () => (this.is(',') ? null : this.#element()));
      return this.node('ArrayExpression', start, { elements });
    }
    if (this.eat('{')) {
      const properties = this.#list('}', () => (this.is('...') ? this.#element() : this.property()));
      return this.node('ObjectExpression', start, { properties });
    }
    return token === '(' ? this.#group(noIn) : this.#word(noIn);
  }

  #group(noIn: boolean): Node {
    const { start } = this;
    this.next();
    const inside = this.start;
    let end = inside;
    const expressions = this.#list(')', () => {
      const element = this.#element();
      end = this.lastEnd;
      return element;
    });
    if (this.is('=>')) return this.#arrow(start, expressions, false, noIn);
    return expressions.length === 1 ? expressions[0]! : this.node('SequenceExpression', inside, { expressions, end });
  }

  #word(noIn: boolean): Node {
    const { start, token } = this;
    const name = this.name();
    if (token === 'this') return this.node('ThisExpression', start);
    if (token === 'super') return this.node('Super', start);
    if (token === 'new' || token === 'import') {
      if (this.eat('.')) return this.node('MetaProperty', start, { meta: name, property: this.name() });
      if (token === 'new') this.#suffixes(this.start, this.primary(), false);
      if (this.is('(')) this.#parenthesized();
      return this.node(token === 'new' ? 'NewExpression' : 'ImportExpression', start);
    }
    if (token === 'async' && this.kind === 'name' && !this.startsLine() && this.peek(() => this.is('=>'))) {
      return this.#arrow(start, [this.name()], true, noIn);
    }
    return this.is('=>') ? this.#arrow(start, [name], false, noIn) : name;
  }

  #functionOf(
    type: Node['type'],
    start: number,
    head: typeof this.context & { id: Node | null },
    params: Node[],
    read = () => this.block(),
  ): Node {
    const outer = this.context;
    this.context = head;
    const body = read();
    this.context = outer;
    return this.node(type, start, { ...head, params: params.map(toPattern), body });
  }

  #arrow(start: number, params: Node[], async: boolean, noIn = false): Node {
    this.expect('=>');
    const body = () => (this.is('{') ? this.block() : this.assignment(noIn));
    return this.#functionOf('ArrowFunctionExpression', start, { id: null, async, generator: false }, params, body);
  }

  protected startsFunction(): boolean {
    return this.is('function') || (this.is('async') && this.peek(() => this.is('function') && !this.startsLine()));
  }

  protected function(type: Node['type']): Node {
    const { start } = this;
    const async = this.eat('async');
    this.next();
    const generator = this.eat('*');
    const id = this.is('(') ? null : this.name();
    return this.#functionOf(type, start, { id, async, generator }, this.#parenthesized());
  }

  /** Takes a word such as `get`, unless it is the property's name. */
  #modifier(word: string): boolean {
    return this.is(word) && this.peek(() => !/^[(:,}=;]?$/.test(this.token)) && this.eat(word);
  }

  /** A member of an object or of a class. */
  property(): Node {
    const { start } = this;
    const async = this.#modifier('async');
    const generator = this.eat('*');
    const kind = ['get', 'set'].find((word) => this.#modifier(word)) ?? 'init';
    const computed = this.eat('[');
    const key = computed ? this.assignment() : this.kind === 'name' ? this.name() : this.primary();
    if (computed) this.expect(']');
    const isFunction = this.is('(');
    let value: Node = { ...key };
    if (isFunction) {
      value = this.#functionOf('FunctionExpression', this.start, { id: null, async, generator }, this.#parenthesized());
    } else if (this.eat(':')) {
      value = this.assignment();
    } else if (this.eat('=')) {
      value = this.node('AssignmentPattern', start, { left: value, right: this.assignment() });
    }
    return this.node('Property', start, { key, value, computed, kind, method: isFunction && kind === 'init' });
  }

  protected class(type: Node['type']): Node {
    const { start } = this;
    this.next();
    if (!this.is('extends') && !this.is('{')) this.name();
    if (this.eat('extends')) this.#unary();
    this.expect('{');
    while (!this.eat('}')) {
      if (this.eat(';')) continue;
      if (this.#modifier('static') && this.is('{')) this.block();
      else this.property();
    }
    return this.node(type, start);
  }
}
