/** IR as text, for people and for snapshots. `%n` is a register, `$n` a variable, `@n` a memory and `Ln` a label. */
import { formatLiteral } from './literal-text.ts';
import type {
  Address,
  Atomic,
  Body,
  IrKernel,
  Load,
  Memory,
  Message,
  Register,
  Statement,
  Store,
  Value,
} from './types.ts';
import { bodiesOf, resultsOf } from './walk.ts';

const SUFFIXES = { bool: '', i32: '', u32: 'u', i64: 'l', u64: 'ul', f32: 'f', f64: 'd' } as const;

const value = (v: Value) => (v.kind === 'register' ? `%${v.id}` : formatLiteral(v.value, v.type) + SUFFIXES[v.type]);
const values = (list: readonly Value[]) => list.map(value).join(', ');
const typed = (list: readonly Register[]) => list.map((register) => `${value(register)}: ${register.type}`).join(', ');
const words = (...list: unknown[]) => list.filter(Boolean).join(' ');

const message = ({ parts, values: holes }: Message) =>
  JSON.stringify(parts.map((part, i) => (holes[i] ? `${part}{${value(holes[i])}}` : part)).join(''));

function place({ memory, index, stride, offset }: Address): string {
  const bytes = words(`${value(index)} * ${stride}`, offset && `${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`);
  return `@${memory}[${bytes}]`;
}

function access(verb: string, { type, address, guard }: Load | Store | Atomic, operands: readonly Value[]): string {
  return words(`${verb}.${type}`, place(address), values(operands), guard && `if ${value(guard)}`);
}

/** The statement without its results and its nested blocks. */
function action(s: Statement): string {
  switch (s.kind) {
    case 'op':
      return `${s.op} ${values(s.args)}`;
    case 'builtin':
      return `${s.name}.${'xyz'[s.axis]}`;
    case 'argument':
      return words(`argument ${s.word}`, s.nonNegative && 'nonNegative', s.multipleOf && `multipleOf ${s.multipleOf}`);
    case 'declare':
      return `declare $${s.variable.id}: ${s.variable.type} = ${value(s.value)}`;
    case 'get':
      return `$${s.variable.id}`;
    case 'set':
      return `$${s.variable.id} = ${value(s.value)}`;
    case 'load':
      return access(s.uniform ? 'uniformLoad' : 'load', s, []);
    case 'store':
      return access(s.async ? 'asyncStore' : 'store', s, s.values);
    case 'atomic':
      return access(`atomic.${s.op}`, s, s.args);
    case 'barrier':
      return `barrier ${s.scope}`;
    case 'shuffle':
      return `shuffle ${values([s.value, s.lane])}`;
    case 'broadcast':
      return `broadcast ${value(s.value)}`;
    case 'mma':
      return `mma.${s.format} ${[s.left, s.right, s.sum].map((tile) => `[${values(tile)}]`).join(' ')}`;
    case 'spread':
    case 'matrixLoad':
      return words(s.kind, s.transposed && 'transposed', s.kind === 'spread' ? values(s.values) : place(s.source));
    case 'copy':
      return words(`copy ${s.bytes}`, place(s.target), place(s.source), s.reads && `if ${value(s.reads)}`);
    case 'commitCopies':
      return s.kind;
    case 'waitCopies':
      return `waitCopies ${s.pending}`;
    case 'ballot':
    case 'if':
      return `${s.kind} ${value(s.condition)}`;
    case 'tileProduct': {
      const { kind, at: _at, result: _result, args, sums, ...described } = s;
      return `${kind} @${sums} ${values(args)} ${JSON.stringify(described)}`;
    }
    case 'check':
      return `check ${s.reason} ${value(s.condition)} ${message(s.message)}`;
    case 'log':
      return `log ${message(s.message)}`;
    case 'call':
      return `call ${s.callee}(${values(s.args)})`;
    case 'block':
    case 'loop':
    case 'break':
      return `${s.kind} L${s.label}`;
    case 'return':
      return words('return', values(s.values));
  }
}

function memoryLine(memory: Memory): string {
  const head = `${memory.space} @${memory.id} ${JSON.stringify(memory.name)} elementSize ${memory.elementSize}`;
  if (memory.space !== 'buffer') {
    return words(head, `length ${memory.length}`, memory.space === 'constant' && `words ${memory.words.join(' ')}`);
  }
  return words(
    head,
    `align ${memory.align}`,
    memory.lengthWord !== undefined && `lengthWord ${memory.lengthWord}`,
    memory.aliasGroup !== undefined && `aliasGroup ${memory.aliasGroup}`,
    memory.writable && 'writable',
  );
}

/** The IR as text, for people to read. */
export function formatKernel(kernel: IrKernel): string {
  const lines = [
    words(
      `kernel ${JSON.stringify(kernel.name)} groupSize ${kernel.groupSize.join('x')}`,
      `subgroupSize ${kernel.subgroupSize} argumentWords ${kernel.argumentWords}`,
      kernel.occupancy && `occupancy ${kernel.occupancy}`,
      kernel.checked && 'checked',
    ),
    ...kernel.memories.map(memoryLine),
  ];
  const print = (head: string, [body, alternate]: readonly Body[], indent: string): void => {
    lines.push(indent + words(head, body && '{'));
    if (!body) return;
    const printAll = (statements: Body) => {
      for (const s of statements) {
        const results = typed(resultsOf(s));
        print(words(results && `${results} =`, action(s)), bodiesOf(s), `${indent}  `);
      }
    };
    printAll(body);
    if (alternate?.length) {
      lines.push(`${indent}} else {`);
      printAll(alternate);
    }
    lines.push(`${indent}}`);
  };
  for (const { name, params, results, body } of kernel.functions) {
    print(`function ${name}(${typed(params)}): ${results.join(', ')}`, [body], '');
  }
  print('body', [kernel.body], '');
  return `${lines.join('\n')}\n`;
}
