/** What an annotation says about a function: its text, its place and the names that it reads. */
import { GLOBALS, type Origin } from '@lockstep-gpu/compiler';
import { transformSync } from '@swc/wasm-typescript';
import type { Node } from 'oxc-parser';
import { descendants, type Module, nameOf } from './module.ts';

/** `a`, `a.b` and `a.b.c`, for the `a` of `a.b.c`. */
function pathsFrom(module: Module, root: Node): { path: string; node: Node }[] {
  const paths = [{ path: nameOf(root) ?? 'import.meta', node: root }];
  for (const { path, node } of paths) {
    const parent = module.parentOf(node);
    if (parent.type === 'MemberExpression' && parent.object === node && !parent.computed) {
      paths.push({ path: `${path}.${nameOf(parent.property)}`, node: parent });
    }
  }
  return paths;
}

/** The paths, such as `settings.size`, that the module's `uses` list. They may lead through what cannot be captured. */
export function listedPaths(module: Module): Set<string> {
  const lists = module.nodes.filter((node) => node.type === 'Property' && nameOf(node.key, node.computed) === 'uses');
  const names = lists.flatMap((list) => descendants(list)).filter((node) => module.variableOf(node));
  return new Set(names.map((name) => pathsFrom(module, name).at(-1)!.path));
}

/** What to read for one use of a free name, if anything. */
export function pathToRead(module: Module, name: Node, listed: ReadonlySet<string>): string | undefined {
  const paths = pathsFrom(module, name);
  const variable = module.variableOf(name);
  if (!variable) {
    // A bundler's `define` replaces whole paths, such as import.meta.env.DEV.
    const longest = paths.findLast(({ node }) => node === name || !module.isCalled(node))!;
    return GLOBALS.has(paths[0]!.path) || paths[0]!.path === 'console' ? undefined : longest.path;
  }
  // Reading a whole namespace would keep all its exports in the bundle, and a const enum has no object.
  const isNamespace = module.importOf(name)?.name === '*' || variable.defs[0]?.type === 'TSEnumName';
  return (paths.findLast(({ path }) => listed.has(path)) ?? paths[isNamespace ? 1 : 0] ?? paths[0]!).path;
}

/** Types become spaces, so that every other character stays where it is. Throws on TypeScript that cannot be erased. */
function eraseTypes(text: string, isMethod: boolean): string {
  const [open, close] = isMethod ? ['({', '})'] : ['(', ')'];
  return transformSync(open + text + close, { mode: 'strip-only' }).code.slice(open.length, -close.length);
}

export class SourceFile {
  readonly #code: string;
  readonly #file: string;
  readonly #lineStarts: number[];

  constructor(code: string, file: string) {
    this.#code = code;
    this.#file = file;
    const breaks = Array.from(code.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length);
    this.#lineStarts = [code.startsWith('\uFEFF') ? 1 : 0, ...breaks];
  }

  placeOf({ start }: Node): Pick<Origin, 'file' | 'line' | 'column'> {
    let [line, after] = [0, this.#lineStarts.length];
    while (after - line > 1) {
      const middle = (line + after) >> 1;
      if (this.#lineStarts[middle]! <= start) line = middle;
      else after = middle;
    }
    return { file: this.#file, line: line + 1, column: start - this.#lineStarts[line]! };
  }

  /** `written` is the function, or the whole property of a method. */
  originOf(written: Node): Omit<Origin, 'names'> {
    const text = this.#code.slice(written.start, written.end).replace(/\r\n?/g, '\n');
    const code = /\.m?tsx?$/.test(this.#file) ? eraseTypes(text, written.type === 'Property') : text;
    return { ...this.placeOf(written), code, text: text === code ? undefined : text };
  }
}
