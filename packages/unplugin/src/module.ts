/** A parsed module, and what each of its names refers to. */
import { analyze, type Reference, type ScopeManager, type Variable } from '@typescript-eslint/scope-manager';
import {
  type ArrowFunctionExpression,
  type Function as FunctionSyntax,
  type Node,
  type Program,
  parseSync,
  visitorKeys,
} from 'oxc-parser';

export type FunctionNode = FunctionSyntax | ArrowFunctionExpression;

const FUNCTIONS = new Set(['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression']);
const WRAPPERS = new Set([
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
]);

export const isFunction = (node: Node): node is FunctionNode => FUNCTIONS.has(node.type);

/** The expression inside `x as T`, `x!` and their kin. */
export const unwrap = (node: Node): Node =>
  WRAPPERS.has(node.type) ? unwrap((node as { expression: Node }).expression) : node;

/** The name of a property or member, unless it is computed at run time. */
export function nameOf(key: Node, computed = false): string | undefined {
  if (key.type === 'Literal') return String(key.value);
  return key.type === 'Identifier' && !computed ? key.name : undefined;
}

const childrenOf = (node: Node): Node[] =>
  (visitorKeys[node.type] ?? [])
    .flatMap((key) => (node as unknown as Record<string, Node | Node[]>)[key]!)
    .filter(Boolean);

/** A node and all below it, but not below those that `enters` declines. */
export function descendants(root: Node, enters: (node: Node) => boolean = () => true): Node[] {
  const nodes = [root];
  for (const node of nodes) if (enters(node)) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

export class Module {
  readonly program: Program;
  readonly nodes: readonly Node[];
  readonly #scopes: ScopeManager;
  readonly #parents = new Map<Node, Node>();
  readonly #references = new Map<unknown, Reference>();

  private constructor(program: Program) {
    this.program = program;
    this.nodes = descendants(program);
    for (const node of this.nodes) for (const child of childrenOf(node)) this.#parents.set(child, node);
    this.#scopes = analyze(program as never, { sourceType: 'module', lib: [], jsxPragma: null });
    for (const scope of this.#scopes.scopes) {
      for (const reference of scope.references) this.#references.set(reference.identifier, reference);
    }
  }

  /** Undefined for CommonJS, and for syntax errors, which are the bundler's to report. */
  static parse(code: string, file: string): Module | undefined {
    const lang = file.endsWith('.tsx') ? 'tsx' : file.endsWith('ts') ? 'ts' : 'jsx';
    const result = parseSync(file, code, { lang, sourceType: 'module', range: true, preserveParens: false });
    return result.errors.length === 0 && result.module.hasModuleSyntax ? new Module(result.program) : undefined;
  }

  parentOf(node: Node): Node {
    return this.#parents.get(node)!;
  }

  /** What takes the value of `node`, past any type assertions. */
  consumerOf(node: Node): Node {
    const parent = this.parentOf(node);
    return WRAPPERS.has(parent.type) ? this.consumerOf(parent) : parent;
  }

  isCalled(node: Node): boolean {
    const consumer = this.consumerOf(node);
    return (
      (consumer.type === 'CallExpression' || consumer.type === 'NewExpression') && unwrap(consumer.callee) === node
    );
  }

  /** Undefined for a global, and for anything but a use of a name. */
  variableOf(node: Node): Variable | undefined {
    return this.#references.get(node)?.resolved ?? undefined;
  }

  declaredBy(node: Node): Variable[] {
    return this.#scopes.getDeclaredVariables(node as never);
  }

  /** Each use, as a value, of a name from outside the function, and each `import.meta`. */
  freeNames(fn: FunctionNode): Node[] {
    const references = this.#scopes.acquire(fn as never, true)!.through;
    const isOwnName = ({ resolved }: Reference) =>
      resolved?.defs.some(({ node }) => (node as unknown) === fn && fn.type === 'FunctionExpression');
    const names = references
      .filter((reference) => reference.isValueReference && !isOwnName(reference))
      .map(({ identifier }) => identifier as unknown as Node);
    const metas = descendants(fn).filter((node) => node.type === 'MetaProperty' && node.meta.name === 'import');
    return [...names.filter((name) => !this.isInType(name)), ...metas];
  }

  /** As in `let x: typeof y`. */
  isInType(name: Node): boolean {
    return ['TSTypeQuery', 'TSQualifiedName', 'TSTypePredicate'].includes(this.parentOf(name).type);
  }

  /** The module and export that `node` stands for, under any local name or through a namespace. */
  importOf(node: Node): { source: string; name: string | undefined } | undefined {
    if (node.type === 'MemberExpression') {
      const object = this.importOf(unwrap(node.object));
      return object?.name === '*' ? { ...object, name: nameOf(node.property, node.computed) } : undefined;
    }
    const specifier = this.variableOf(node)?.defs[0]?.node as Node | undefined;
    const declaration = specifier && this.parentOf(specifier);
    if (declaration?.type !== 'ImportDeclaration') return undefined;
    const name = specifier!.type === 'ImportSpecifier' ? nameOf(specifier!.imported) : 'default';
    return { source: declaration.source.value, name: specifier!.type === 'ImportNamespaceSpecifier' ? '*' : name };
  }
}
