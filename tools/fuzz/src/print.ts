/** Prints a program as the source that a user would write. */
import {
  type Element,
  type Expression,
  int,
  isFloat,
  type KernelArray,
  type Literal,
  type Part,
  type Program,
  type Statement,
  type StoredType,
  type Type,
  widthOf,
} from './program.ts';

const TYPED_ARRAYS: Readonly<Record<string, string>> = {
  i8: 'Int8Array',
  u8: 'Uint8Array',
  i16: 'Int16Array',
  u16: 'Uint16Array',
  i32: 'Int32Array',
  u32: 'Uint32Array',
  i64: 'BigInt64Array',
  u64: 'BigUint64Array',
  f32: 'Float32Array',
  f64: 'Float64Array',
};

export function printLiteral(type: Type | StoredType, value: Literal): string {
  return Object.is(value, -0) ? '-0' : `${value}${widthOf(type) === 64 && !isFloat(type) ? 'n' : ''}`;
}

const fill = (template: string, args: readonly Expression[]) =>
  template.replace(/\$(\d)/g, (_, i) => operand(args[Number(i)]!, isBareAllowed(template, args, Number(i))));

/** An untyped constant takes the type of what it meets, so it can stand to the right of its own type. */
const isBareAllowed = (template: string, args: readonly Expression[], i: number) =>
  i === 1 && args[0]!.type === args[1]!.type && /\$0 \S+ \$1|Math\.m/.test(template);

/** The operator of an operation that has a compound assignment. */
export const operatorOf = (template: string): string | undefined =>
  /^\(\$0 ([-+*/%&|^]|<<|>>>?) \$1\)$/.exec(template)?.[1];

const use = (value: string) => `gpu.assert(which >= 0, ${value})`;
const list = (args: readonly Expression[]) => args.map(bare).join(', ');
const typeInBody = ({ name, definition }: Element) => (definition ? name : `gpu.${name}`);

function place({ name, element }: KernelArray, index: Expression, part: Part): string {
  const path = typeof part === 'number' ? element.leaves[part]!.path : [];
  return [`${name}[${bare(index)}]`, ...path].join('.');
}

function operand(node: Expression, mayBeUntyped = false): string {
  const { args } = node;
  switch (node.kind) {
    case 'literal': {
      const text = printLiteral(node.type, node.value);
      return node.type === 'bool' || (mayBeUntyped && node.untyped) ? text : `gpu.${node.type}(${text})`;
    }
    case 'name':
      return node.name;
    case 'increment':
      return `(${node.name}++)`;
    case 'assign': {
      const value = args[0]!;
      const [left, right] = value.args;
      const operator = value.kind === 'operation' && operatorOf(value.operation.template);
      if (!operator || left?.kind !== 'name' || left.name !== node.name) return `(${node.name} = ${bare(value)})`;
      return `(${node.name} ${operator}= ${operand(right!, left.type === right!.type)})`;
    }
    case 'call':
      return `${node.name}(${list(args)})`;
    case 'operation':
      return fill(node.operation.template, args);
    case '?:':
      return `(${operand(args[0]!)} ? ${operand(args[1]!)} : ${operand(args[2]!)})`;
    case '&&':
    case '||':
      return `(${operand(args[0]!)} ${node.kind} ${operand(args[1]!)})`;
    case 'load': {
      const load = place(node.array, args[0]!, node.leaf);
      return node.isKept ? `(((x) => (${use('x')}, x))(${load}))` : load;
    }
    case 'atomic':
      return `gpu.atomic${node.name}(${node.array.name}, ${list(args)})`;
  }
}

/** Without the outer parentheses: any expression that starts with one is enclosed by it. */
const bare = (node: Expression) => operand(node).replace(/^\((.*)\)$/, '$1');

/** An object literal or pattern with one item for each leaf. */
function fields(leaves: Element['leaves'], items: readonly string[], depth = 0): string {
  if (leaves[0]!.path.length === depth) return items[0]!;
  const entries = [...new Set(leaves.map(({ path }) => path[depth]))].map((key) => {
    const isInside = (_: unknown, i: number) => leaves[i]!.path[depth] === key;
    return `${key}: ${fields(leaves.filter(isInside), items.filter(isInside), depth + 1)}`;
  });
  return `{ ${entries.join(', ')} }`;
}

const indent = (lines: readonly string[]) => lines.map((line) => `  ${line}`);

/** The labels that a `break` and a `continue` with no label would go to, and the labels named so far. */
interface Jumps {
  readonly break?: string;
  readonly continue?: string;
  readonly named: Set<string>;
}

function printLabelled(node: Statement & { readonly label: string }, outer: Jumps): string[] {
  const { label, args, bodies } = node;
  const jumps = { ...outer, ...(node.kind !== 'block' && { break: label }) };
  if (node.kind !== 'block' && node.kind !== 'switch') jumps.continue = label;
  const blocks = bodies.map((body) => indent(printBody(body, jumps)));
  const lead = outer.named.has(label) ? `${label}: ` : '';
  const [first, test, update] = args.map(bare);
  const body = blocks[0]!;
  switch (node.kind) {
    case 'for':
      return [`${lead}for (let ${node.name} = ${first}; ${test}; ${update}) {`, ...body, '}'];
    case 'while':
      return [`let ${node.name} = ${first};`, `${lead}while (${test}) {`, `  ${update};`, ...body, '}'];
    case 'do':
      return [`let ${node.name} = ${first};`, `${lead}do {`, `  ${update};`, ...body, `} while (${test});`];
    case 'each':
      return [`${lead}for (const ${node.name} of [${list(args)}]) {`, ...body, '}'];
    case 'switch': {
      const cases = node.cases.flatMap((value, i) => {
        const head = value === 'default' ? 'default:' : `case ${value}:`;
        return blocks[i]!.length > 0 ? [`${head} {`, ...blocks[i]!, '}'] : [head];
      });
      return [`${lead}switch (${first}) {`, ...indent(cases), '}'];
    }
    default:
      return [`${lead}{`, ...body, '}'];
  }
}

function printStatement(node: Statement, jumps: Jumps): string[] {
  const { args, bodies } = node;
  const first = args[0]!;
  switch (node.kind) {
    case 'const':
    case 'let': {
      const [object, field] = node.name.split('.');
      return [field ? `const ${object} = { ${field}: ${bare(first)} };` : `${node.kind} ${object} = ${bare(first)};`];
    }
    case 'effect':
      return [`${bare(first)};`];
    case 'store': {
      const { array, part, compound } = node;
      const values = args.slice(1).map(bare);
      if (part === 'four') return [`gpu.store4(${array.name}, ${bare(first)}, [${values.join(', ')}]);`];
      const value = part === 'element' ? fields(array.element.leaves, values) : values[0];
      return [`${place(array, first, part)} ${compound ? operatorOf(compound.template) : ''}= ${value};`];
    }
    case 'unpack': {
      const { array, part, names } = node;
      if (part === 'four') return [`const [${names.join(', ')}] = gpu.load4(${array.name}, ${bare(first)});`];
      return [`const ${fields(array.element.leaves, names)} = ${place(array, first, part)};`];
    }
    case 'local':
      return [`const ${node.array.name} = gpu.local(${typeInBody(node.array.element)}, ${node.array.length});`];
    case 'if': {
      const [consequent, alternate] = bodies.map((body) => indent(printBody(body, jumps))) as [string[], string[]];
      return [`if (${bare(first)}) {`, ...consequent, ...(alternate.length > 0 ? ['} else {', ...alternate] : []), '}'];
    }
    case 'break':
    case 'continue':
      if (jumps[node.kind] === node.label) return [`${node.kind};`];
      jumps.named.add(node.label);
      return [`${node.kind} ${node.label};`];
    case 'return':
      return [first ? `return ${bare(first)};` : 'return;'];
    case 'function': {
      const body = [...printBody(bodies[0]!, { named: jumps.named }), `return ${bare(first)};`];
      return [`const ${node.name} = (${node.params.join(', ')}) => {`, ...indent(body), '};'];
    }
    case 'barrier':
      return ['gpu.barrier();'];
    case 'collective':
      return [`const ${node.name} = ${fill(node.collective.template, args)};`];
    case 'assert':
      return [`gpu.assert(${bare(first)});`];
    case 'log':
      return [`gpu.log('${node.tag}', ${list(args)});`];
    default:
      return printLabelled(node, jumps);
  }
}

function useOf(node: Statement): string[] {
  if (!node.isKept) return [];
  if (node.kind === 'unpack') return [`${use(node.names.join(', '))};`];
  return node.kind === 'store' && node.array.space === 'local' ? [`${use(place(node.array, int(0), 0))};`] : [];
}

const printBody = (body: readonly Statement[], jumps: Jumps): string[] =>
  body.flatMap((node) => [...printStatement(node, jumps), ...useOf(node)]);

function localsIn(body: readonly Statement[]): KernelArray[] {
  return body.flatMap((node) => (node.kind === 'local' ? [node.array] : node.bodies.flatMap(localsIn)));
}

/** A script that defines `fuzzed`, given the exports of @lockstep-gpu/core. */
export function printProgram({ setup, body }: Program): string {
  const inSpace = (...spaces: string[]) => setup.arrays.filter(({ space }) => spaces.includes(space));
  const elements = new Set([...setup.arrays, ...localsIn(body)].map(({ element }) => element));
  const captured = [
    ...[...elements].flatMap(({ name, definition }) => (definition ? [[name, definition]] : [])),
    ...inSpace('table').map(({ name, element, allocation }) => {
      const values = allocation!.map((value) => printLiteral(element.name as StoredType, value));
      return [name, `${TYPED_ARRAYS[element.name]}.of(${values.join(', ')})`];
    }),
  ];
  const params = [
    ...inSpace('input', 'inout').map(({ name, space, element }) => [name, `${space}(${element.name})`]),
    ...setup.scalars.map(({ name, type }) => [name, type]),
    ['which', 'i32'],
  ];
  const shared = inSpace('shared').map(
    ({ name, element, length }) => `const ${name} = gpu.shared(${typeInBody(element)}, ${length});`,
  );
  return [
    ...captured.map(([name, definition]) => `const ${name} = ${definition};`),
    'const fuzzed = kernel({',
    "  name: 'fuzzed',",
    `  params: { ${params.map((param) => param.join(': ')).join(', ')} },`,
    `  groupSize: [${setup.groupSize.join(', ')}],`,
    `  checked: ${setup.checked},`,
    `  uses: () => [${captured.map(([name]) => name).join(', ')}],`,
    `  body({ ${params.map(([name]) => name).join(', ')} }, gpu) {`,
    ...indent(indent([...shared, ...printBody(body, { named: new Set() })])),
    '  },',
    '});',
  ].join('\n');
}

const SHOWN_VALUES = 12;

/** The kernel, with its launch in comments. */
export function printCase(program: Program): string {
  const { threads, scalars, arrays, respelled } = program.setup;
  const values = scalars.map(({ name, type, value }) => `, ${name} = ${printLiteral(type, value)}`);
  const buffers = arrays.flatMap(({ name, space, element: { leaves }, allocation, start, length }) => {
    if (!allocation || space === 'table') return [];
    const owner = arrays.find((other) => other.allocation === allocation)!.name;
    const shown = allocation
      .slice(start * leaves.length)
      .slice(0, SHOWN_VALUES)
      .map((value, i) => printLiteral(leaves[i % leaves.length]!.type, value));
    const where = owner === name ? 'an allocation' : `the allocation of ${owner}`;
    return [`// ${name}: elements ${start} to ${start + length - 1} of ${where}, starting ${shown.join(', ')}`];
  });
  return [
    printProgram(program),
    `// threads = [${threads.join(', ')}], which = ${program.which}${values.join('')}`,
    ...buffers,
    ...(respelled ? ['// Its IR is respelled.'] : []),
  ].join('\n');
}
