/**
 * Leaves an `Annotation` on each function that may end up in a kernel. Nothing in one is evaluated until a kernel
 * captures the function, and no line is added.
 */
import { ANNOTATION, type Origin } from '@lockstep-gpu/compiler';
import MagicString from 'magic-string';
import type { Node } from 'oxc-parser';
import { listedPaths, pathToRead, SourceFile } from './annotation.ts';
import { type FunctionNode, Module, nameOf } from './module.ts';
import { isDeclared, selectFunctions, valueUses } from './select.ts';

const PURE = '/* @__PURE__ */';

/**
 * The function arrives as the one value of an object, which gives it the name it would have had. The built-ins are
 * reached through `globalThis`, since the module may have its own `Object` or `Symbol`.
 */
const annotator = (name: string) =>
  `function ${name}(holder, value) { const { Object, Reflect, Symbol } = globalThis, [fn] = Object.values(holder); ` +
  `Reflect.defineProperty(fn, Symbol.for('${ANNOTATION}'), { value }); return fn; }`;

/** Within a cycle of imports, another module may call a declared function before this one has run. */
const mayBeInCycle = ({ program }: Module) =>
  program.body.some((node) => {
    if (!('source' in node) || !node.source) return false;
    const kind = node.type === 'ImportDeclaration' ? node.importKind : node.exportKind;
    return kind !== 'type' && !/^(?:@lockstep-gpu\/|lockstep\/|node:)/.test(node.source.value);
  });

class Annotator {
  readonly output: MagicString;
  readonly #module: Module;
  readonly #prefix: string;
  readonly #listed: ReadonlySet<string>;
  readonly #mayBeInCycle: boolean;
  /** For each declared function, a hoisted one beside it that annotates and returns it. */
  readonly #getters = new Map<unknown, string>();
  readonly #unterminated = new Set<Node>();

  constructor(code: string, module: Module, origins: ReadonlyMap<FunctionNode, Omit<Origin, 'names'>>) {
    this.output = new MagicString(code);
    this.#module = module;
    this.#listed = listedPaths(module);
    this.#mayBeInCycle = mayBeInCycle(module);
    this.#prefix = '$lockstep';
    while (code.includes(this.#prefix)) this.#prefix += '_';
    for (const fn of origins.keys()) {
      if (isDeclared(fn)) this.#getters.set(module.declaredBy(fn)[0], `${this.#prefix}${this.#getters.size}`);
    }
    // Inner functions first, for when two end at the same place.
    for (const [fn, origin] of [...origins].sort(([a], [b]) => b.start - a.start)) {
      const annotation = this.#annotation(fn, origin);
      if (isDeclared(fn)) this.#annotateDeclaration(fn, annotation);
      else this.#annotateExpression(fn, annotation);
    }
    // A function needs no semicolon before a line that starts with a bracket, but a call does.
    for (const { end } of this.#unterminated) this.output.appendLeft(end, ';');
    this.output.append(`\n;${annotator(this.#prefix)}\n`);
  }

  #annotation(fn: FunctionNode, origin: Omit<Origin, 'names'>): string {
    const reads = new Map<string, string>();
    for (const name of this.#module.freeNames(fn)) {
      const path = pathToRead(this.#module, name, this.#listed);
      const getter = path === nameOf(name) && this.#getters.get(this.#module.variableOf(name));
      if (path) reads.set(path, getter || `() => ${path}`);
    }
    const fields = JSON.stringify({ ...origin, names: [...reads.keys()] }).slice(1, -1);
    return `() => ({ ${fields}, reads: [${[...reads.values()].join(', ')}] })`;
  }

  #annotateExpression(fn: FunctionNode, annotation: string): void {
    const consumer = this.#module.consumerOf(fn);
    const [call, end] = [`${PURE} ${this.#prefix}(`, `, ${annotation})`];
    const name = JSON.stringify(inferredName(consumer));
    if (consumer.type === 'Property' && consumer.method) {
      this.#surround(consumer, `${name}: ${call}{ `, ` }${end}`);
    } else {
      const key = name === '"__proto__"' ? `[${name}]` : name;
      this.#surround(fn, `${call}{ ${key}: `, ` }${end}`);
      const statement = statementEndingWith(this.#module, fn);
      if (statement) this.#unterminated.add(statement);
    }
  }

  #surround({ start, end }: Node, before: string, after: string): void {
    this.output.prependRight(start, before).appendLeft(end, after);
  }

  #annotateDeclaration(fn: FunctionNode, annotation: string): void {
    const module = this.#module;
    const { name } = fn.id!;
    const getter = this.#getters.get(module.declaredBy(fn)[0])!;
    const statement = module.parentOf(fn);
    const uses = valueUses(module, fn);
    const specifiers = uses.map((use) => module.parentOf(use)).filter((node) => node.type === 'ExportSpecifier');
    const isExported = statement.type.startsWith('Export');
    const isOverloaded = module.declaredBy(fn)[0]!.defs.length > 1;
    let after = ` function ${getter}() { return ${this.#prefix}([${name}], ${annotation}); }`;

    if (uses.length > specifiers.length || ((isExported || uses.length > 0) && (this.#mayBeInCycle || isOverloaded))) {
      this.output.appendLeft(firstOfBlock(module, isExported ? statement : fn).start, `;${getter}(); `);
    } else if (isExported || uses.length > 0) {
      // The export becomes a pure call, which bundlers drop along with the function if nothing imports it.
      const alias = `${getter}_${name}`;
      after += ` var ${alias} = ${PURE} ${getter}();`;
      for (const { start, end, exported } of specifiers) {
        this.output.update(start, end, `${alias} as ${this.output.original.slice(exported.start, exported.end)}`);
      }
      if (isExported) {
        this.output.remove(statement.start, fn.start);
        after += ` export { ${alias} as ${statement.type === 'ExportDefaultDeclaration' ? 'default' : name} };`;
      }
    }
    this.output.appendLeft(fn.end, after);
  }
}

function inferredName(consumer: Node): string {
  if (consumer.type === 'Property') return nameOf(consumer.key)!;
  if (consumer.type === 'VariableDeclarator') return nameOf(consumer.id) ?? '';
  if (consumer.type === 'AssignmentExpression' || consumer.type === 'AssignmentPattern')
    return nameOf(consumer.left) ?? '';
  return consumer.type === 'ExportDefaultDeclaration' ? 'default' : '';
}

/** Where a hoisted function is first usable. */
function firstOfBlock(module: Module, statement: Node): Node {
  const block = module.parentOf(statement);
  const statements = block.type === 'SwitchCase' ? block.consequent : (block as { body: Node[] }).body;
  return statements.find((node) => !('directive' in node && node.directive))!;
}

/** The statement that ends with `node`, for want of a semicolon, if there is one. */
function statementEndingWith(module: Module, node: Node): Node | undefined {
  const parent = module.parentOf(node);
  if (parent.end !== node.end) return undefined;
  if (!/(?:Statement|Declaration)$/.test(parent.type)) return statementEndingWith(module, parent);
  return /^For/.test(module.parentOf(parent).type) && parent.type === 'VariableDeclaration' ? undefined : parent;
}

/** `file` is the path that errors will show. Undefined if the module needs no change. */
export function transform(code: string, file: string, warn: (message: string) => void): MagicString | undefined {
  const module = Module.parse(code, file);
  if (!module) return undefined;
  const source = new SourceFile(code, file);
  const origins = new Map<FunctionNode, Omit<Origin, 'names'>>();
  for (const fn of selectFunctions(module)) {
    const parent = module.parentOf(fn);
    try {
      origins.set(fn, source.originOf(parent.type === 'Property' && parent.method ? parent : fn));
    } catch (error) {
      const cause = (error as Error).message;
      warn(
        `${file}:${source.placeOf(fn).line}: for a kernel to use this function, it needs its own \`uses\`. ${cause}`,
      );
    }
  }
  return origins.size > 0 ? new Annotator(code, module, origins).output : undefined;
}
