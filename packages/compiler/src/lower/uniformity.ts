/** The rule that the whole group reaches every barrier and subgroup operation. */
import { excerpt, KernelError, locationOf } from '../errors.ts';
import type { IrKernel, Memory, Statement } from '../ir/types.ts';
import { rewrite } from '../ir/walk.ts';
import { type Dependence, type DependenceGraph, findDependences, neededUniform, reach } from './dependences.ts';
import { broadcast } from './emit.ts';

/** Why the statement's results may differ between threads even if its operands do not; undefined if they cannot. */
export function whyItVaries(s: Statement, kernel: IrKernel, memories: ReadonlyMap<number, Memory>): string | undefined {
  if (s.kind === 'builtin') return s.name === 'localId' && kernel.groupSize[s.axis] > 1 ? "the thread's id" : undefined;
  if (s.kind === 'atomic') return 'the result of an atomic';
  if (s.kind === 'shuffle' || s.kind === 'ballot') return 'the result of a subgroup operation';
  if (s.kind === 'mma' || s.kind === 'spread') return 'an element of a fragment';
  if (s.kind !== 'load' || s.uniform) return undefined;
  const memory = memories.get(s.address.memory)!;
  const name = JSON.stringify(memory.name);
  if (memory.space === 'buffer') return memory.writable ? `a read of the writable buffer ${name}` : undefined;
  return memory.space === 'constant' ? undefined : `a read of the ${memory.space} array ${name}`;
}

const NOUNS: Partial<Record<Statement['kind'], string>> = {
  barrier: 'barrier',
  shuffle: 'subgroup operation',
  ballot: 'subgroup operation',
  mma: 'matrix product',
  tileProduct: 'matrix product',
  spread: 'load of a fragment',
};

function refusal(kernel: IrKernel, graph: DependenceGraph, source: Dependence, why: string): KernelError {
  const affected = reach([source], 'users');
  const { statement, control } = graph.collectives.find((collective) => affected.has(collective.control))!;
  const chain: Statement[] = [];
  for (let at: Dependence | undefined = control; at; at = affected.get(at)) if (at.statement) chain.push(at.statement);
  const branch = chain.findIndex((s) => s.kind === 'if');
  const exit = chain.slice(0, branch).at(-1);

  const note = (text: string, s: Statement | undefined) => {
    const line = excerpt(kernel.sources, s?.at);
    return line ? `  ${text}:\n${line}` : `  ${text}.`;
  };
  const notes = [
    excerpt(kernel.sources, statement.at),
    note(
      exit ? 'Some threads may leave early, because of this condition' : 'It runs under this condition',
      chain[branch + 1]?.kind === 'op' && chain[branch + 1]!.at ? chain[branch + 1] : chain[branch],
    ),
    note(`The condition depends on ${why}, which may differ between threads`, source.statement),
  ];
  const what = NOUNS[statement.kind] ?? 'gpu.uniform call';
  return new KernelError(kernel.name, `this ${what} may not be reached by the whole group`, {
    excerpt: notes.filter(Boolean).join('\n'),
    location: locationOf(kernel.sources, statement.at),
    fix:
      'Let every thread reach it, and put only the work around it under the condition. ' +
      'If all threads agree on the value, write gpu.uniform(value).',
  });
}

/**
 * Throws unless every collective is provably reached by the whole group. A read-only buffer counts as uniform, but one
 * that shares its allocation with a writable buffer may change, so what collectives need from it is broadcast.
 */
export function ensureUniformity(kernel: IrKernel): IrKernel {
  const graph = findDependences(kernel);
  const memories = new Map(kernel.memories.map((memory) => [memory.id, memory]));
  const aliased = new Set<number>();
  for (const dependence of neededUniform(graph).keys()) {
    const s = dependence.statement;
    const why = s && whyItVaries(s, kernel, memories);
    if (why) throw refusal(kernel, graph, dependence, why);
    if (s?.kind !== 'load') continue;
    const memory = memories.get(s.address.memory)!;
    if (memory.space === 'buffer' && memory.aliasGroup !== undefined) aliased.add(s.results[0]!.id);
  }
  if (aliased.size === 0) return kernel;
  return rewrite(kernel, (s, b) => {
    if (s.kind !== 'load' || !aliased.has(s.results[0]!.id)) return undefined;
    b.emit(s);
    return s.results.map((result) => broadcast(b, result));
  });
}
