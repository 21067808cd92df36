/** Prints native modules as TypeScript. Users' text appears only in literals, or as a name once it is made one. */
import { type DataType, type Param, type StructType, struct } from '@lockstep-gpu/core';
import type { NativeModuleDefinition, NativeSignature } from '@lockstep-gpu/import';
import { sharedElementBytes } from '@lockstep-gpu/import/describe';

/** Installed from a git URL, the packages are subpaths of one. */
const SCOPE = import.meta.url.includes('/dist/node_modules/@lockstep-gpu/') ? 'lockstep' : '@lockstep-gpu';

const FROM_CORE = 'f16 f32 f64 i8 i16 i32 i64 u8 u16 u32 u64 vec2 vec3 vec4 struct input inout DataType'.split(' ');
const FROM_IMPORT = 'anySign constPointer fromBase64 nativeModule pointer sharedLength structAt'.split(' ');
const RESERVED =
  `arguments await break case catch class const continue debugger default delete do else enum eval export exports
  extends false finally for function globalThis if implements import in instanceof interface let new null Object package
  private protected public require return static super switch then this throw true try typeof undefined var void while
  with yield __esModule`.split(/\s+/);
const IDENTIFIER = /^[a-z_$][\w$]*$/i;

const quote = (text: string) => (/^[ -&(-[\]-~]*$/.test(text) ? `'${text}'` : JSON.stringify(text));
/** A plain `__proto__:` would set the prototype. */
const key = (name: string) =>
  name === '__proto__' ? `['${name}']` : IDENTIFIER.test(name) || /^(0|[1-9]\d*)$/.test(name) ? name : quote(name);
const list = (items: readonly string[]) => `[${items.join(', ')}]`;
const inline = (fields: readonly string[]) => `{ ${fields.join(', ')} }`;
const block = (fields: readonly string[]) =>
  fields.length ? `{\n${fields.map((field) => `${field.replace(/^/gm, '  ')},\n`).join('')}}` : '{}';
const template = (text: string) => `\`${text.replace(/\\|`|\$\{/g, '\\$&').replaceAll('\r', '\\r')}\``;

class Printer {
  readonly used = new Set<string>();
  readonly #taken = new Set([...FROM_CORE, ...FROM_IMPORT, ...RESERVED]);

  use(name: string): string {
    this.used.add(name);
    return name;
  }

  freshName(wanted: string): string {
    let name = wanted.replace(/[^\w$]/g, '_').replace(/^\d/, '_$&');
    while (this.#taken.has(name)) name += '_';
    this.#taken.add(name);
    return name;
  }

  type(type: DataType): string {
    if (type.kind === 'scalar')
      return type.anySign ? `${this.use('anySign')}(${this.use(type.name)})` : this.use(type.name);
    if (type.kind === 'vector')
      return `${this.use(`vec${Object.keys(type.fields).length}`)}(${this.type(type.component)})`;
    return this.#struct(type);
  }

  #struct({ fields, offsets, size, name }: StructType): string {
    const members = inline(Object.entries(fields).map(([field, type]) => `${key(field)}: ${this.type(type)}`));
    if (struct(fields).name === name) return `${this.use('struct')}(${members})`;
    const layout = [`offsets: ${list(Object.keys(fields).map((field) => String(offsets[field])))}`, `size: ${size}`];
    if (!name.startsWith('struct(') || name.endsWith(']') || / by \d+$/.test(name)) layout.push(`name: ${quote(name)}`);
    return `${this.use('structAt')}(${members}, ${inline(layout)})`;
  }

  param(param: Param): string {
    const elementBytes = sharedElementBytes(param);
    if (elementBytes) return `${this.use('sharedLength')}(${elementBytes})`;
    if (param.kind !== 'buffer') return this.type(param);
    const { type, access, nullable, accepts, align } = param;
    const more = [
      ...(accepts?.length ? [`accepts: ${accepts === 'any' ? "'any'" : list(accepts.map(quote))}`] : []),
      ...(align && align > type.align ? [`align: ${align}`] : []),
    ];
    const declare = this.use(nullable ? (access === 'input' ? 'constPointer' : 'pointer') : access);
    const call = `${declare}${accepts?.length ? `<${this.use('DataType')}>` : ''}(${this.type(type)}`;
    if (more.length === 0) return `${call})`;
    return nullable ? `${call}, ${inline(more)})` : inline([`...${call})`, ...more]);
  }

  signature({ entry, groupSize, params }: NativeSignature): string {
    return block([
      ...(entry ? [`entry: ${quote(entry)}`] : []),
      ...(groupSize ? [`groupSize: ${list([groupSize].flat().map(String))}`] : []),
      `params: ${block(Object.entries(params).map(([name, param]) => `${key(name)}: ${this.param(param)}`))}`,
    ]);
  }

  code(code: string | Uint8Array): string {
    if (typeof code === 'string') return template(code);
    return `${this.use('fromBase64')}(\`\n${Buffer.from(code)
      .toString('base64')
      .replace(/.{1,116}/g, '$&\n')}\`)`;
  }
}

/** The signatures come first, for readers, and the code last. */
export function printModules(definitions: readonly NativeModuleDefinition[]): string {
  const printer = new Printer();
  const exported = definitions.map(({ kernels }) =>
    Object.keys(kernels).map((name) => [name, printer.freshName(name)] as const),
  );
  const statements = definitions.map(({ kernels, code, options, constants, fallback }, i) => {
    const fields = [
      `kernels: ${block(Object.entries(kernels).map(([name, signature]) => `${key(name)}: ${printer.signature(signature)}`))}`,
      ...(options?.opencl ? [`options: { opencl: ${list(options.opencl.map(quote))} }`] : []),
      ...(constants
        ? [`constants: ${inline(Object.entries(constants).map(([name, value]) => `${key(name)}: ${value}`))}`]
        : []),
      ...(fallback ? ['fallback: true'] : []),
    ];
    const targets = Object.entries(code).map(([target, text]) => `    ${key(target)}: ${printer.code(text)},\n`);
    const names = exported[i]!.map(([name, identifier]) =>
      name === identifier ? name : `${key(name)}: ${identifier}`,
    );
    const body = `${block(fields).slice(0, -1)}  code: {\n${targets.join('')}  },\n}`;
    return `export const ${inline(names)} = ${printer.use('nativeModule')}(${body});\n`;
  });
  const importing = (names: readonly string[], from: string) => {
    const used = names.filter((name) => printer.used.has(name)).map((name) => name.replace('DataType', 'type $&'));
    return used.length > 0 ? `import ${inline(used)} from '${SCOPE}/${from}';\n` : '';
  };
  return [importing(FROM_CORE, 'core') + importing(FROM_IMPORT, 'import'), ...statements].join('\n');
}
