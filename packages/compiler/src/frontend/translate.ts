/**
 * The TypeScript front end. A function's source is evaluated in stages: what is known at compile time folds, unrolls
 * and inlines, and the rest becomes IR.
 */

import { KernelError } from '../errors.ts';
import type { Features } from '../features.ts';
import { MATRIX_LANES } from '../ir/matrix.ts';
import type { BufferMemory, ConstantMemory, Dim3, IrFunction, IrKernel, ValueType } from '../ir/types.ts';
import { type DataType, leavesOf } from '../language/data-types.ts';
import { gpu } from '../language/gpu.ts';
import { layOutArguments, type Params } from '../language/params.ts';
import { eliminateDeadCode } from '../optimize/dead-code.ts';
import { SubgroupsTooNarrow } from './builtins/fragments.ts';
import { call, runKernelBody } from './calls.ts';
import { type AnyFunction, type CapturedFunction, capturedHelper } from './capture.ts';
import { isNarrow } from './conversions.ts';
import { frozenAggregate } from './copies.ts';
import { fromHost, toClosure } from './host-values.ts';
import { assembleValue } from './memory.ts';
import { materialize } from './numbers.ts';
import { Reading, type ReadingOptions } from './reading.ts';
import { Site } from './site.ts';
import { itemsOf, scalar, type Term, UNDEFINED } from './terms.ts';

/** A TypeScript kernel as the front end takes it. */
export interface KernelSource {
  readonly name: string;
  readonly params: Params;
  readonly body: CapturedFunction;
  readonly checked: boolean;
}

/** What a kernel's body may see as compile-time values. */
export interface KernelShape {
  readonly groupSize: Dim3;
  readonly subgroupSize: number;
  readonly occupancy: number;
  /** The device's. The kernel may choose its algorithm by them, but runs on any other too. */
  readonly features?: Features;
  /** The launch box: the body's third argument. */
  readonly box?: Readonly<Record<string, unknown>>;
  /** The optional buffers that the launch leaves out. */
  readonly absent: readonly string[];
}

/** Each further reading follows one more assignment backwards around a loop. */
const MAX_READINGS = 100;

/** Reads the source until nothing new is learnt about its variables. */
function readUntilStable<T>(options: Omit<ReadingOptions, 'evaluator'>, read: (cx: Reading) => T): [Reading, T] {
  const root = new Site();
  for (let number = 0; number < MAX_READINGS; number++) {
    const cx = new Reading({ ...options, evaluator: { call, fromHost } }, root, number);
    let result!: T;
    try {
      cx.attempt(() => {
        result = read(cx);
      });
    } catch (error) {
      if (!(error instanceof RangeError && /call stack/.test(error.message))) throw error;
      throw cx.toError(cx.refuse('is nested too deeply', 'Split it into several statements.'));
    }
    if (cx.outdated) continue;
    if (cx.refusal) throw cx.toError(cx.refusal);
    return [cx, result];
  }
  throw new KernelError(options.name, `its variables' types did not settle in ${MAX_READINGS} rounds`, {
    fix: 'Start them from typed values, such as gpu.f32(0).',
  });
}

function valueArgument(cx: Reading, type: DataType, firstWord: number): Term {
  const { builder } = cx;
  let word = firstWord;
  const values = leavesOf(type).map(({ type: { name } }) => {
    if (name !== 'i64' && name !== 'u64' && name !== 'f64') {
      return builder.argument(word++, name === 'f16' ? 'f32' : isNarrow(name) ? 'i32' : name);
    }
    return builder.fromWords([builder.argument(word++, 'u32'), builder.argument(word++, 'u32')], name);
  });
  return assembleValue(cx, type, values.values());
}

function kernelArguments(cx: Reading, params: Params, absent: readonly string[]): Term {
  const { firstWord } = layOutArguments(params);
  const entries = Object.entries(params).map(([name, param]): [string, Term] => {
    const word = firstWord.get(name)!;
    if (param.kind !== 'buffer') return [name, valueArgument(cx, param, word)];
    if (absent.includes(name)) return [name, UNDEFINED];
    const { type } = param;
    const memory: BufferMemory = {
      id: cx.builder.id(),
      name,
      space: 'buffer',
      elementSize: type.size,
      writable: param.access !== 'input',
      lengthWord: word,
      align: type.align,
    };
    cx.memories.push(memory);
    return [name, { kind: 'array', memory, type }];
  });
  return frozenAggregate(cx, 'loaded', false, entries);
}

/** Turns a TypeScript kernel into IR, or throws a `KernelError`. */
export function translateKernel(source: KernelSource, shape: KernelShape): IrKernel {
  try {
    return readKernel(source, shape);
  } catch (error) {
    if (error instanceof SubgroupsTooNarrow) return readKernel(source, { ...shape, subgroupSize: MATRIX_LANES });
    throw error;
  }
}

function readKernel({ name, params, body, checked }: KernelSource, shape: KernelShape): IrKernel {
  const { groupSize, subgroupSize, occupancy } = shape;
  const [cx] = readUntilStable({ name, body, firstId: 0, threads: shape }, (cx) => {
    const args = [kernelArguments(cx, params, shape.absent), cx.fromHost(gpu), cx.fromHost(shape.box)];
    const closure = toClosure(body);
    cx.locate(closure.node as never, closure.scope);
    runKernelBody(cx, closure, args);
  });
  return eliminateDeadCode({
    name,
    groupSize,
    subgroupSize,
    occupancy,
    checked,
    argumentWords: layOutArguments(params).words,
    memories: cx.memories,
    functions: [],
    body: cx.builder.body,
    sources: cx.sources,
    nextId: cx.builder.nextId,
  });
}

/** Compiles a library routine, which returns a scalar or a flat tuple. `statics` follow its run-time arguments. */
export function translateRoutine(
  name: string,
  body: AnyFunction,
  paramTypes: readonly ValueType[],
  firstId: number,
  statics: readonly unknown[] = [],
): { routine: IrFunction; memories: ConstantMemory[]; nextId: number } {
  const captured = capturedHelper(body);
  const [cx, routine] = readUntilStable({ name, body: captured, firstId }, (cx): IrFunction => {
    const params = paramTypes.map((type) => cx.builder.register(type));
    const args = [...params.map(scalar), ...statics.map((value) => cx.fromHost(value))];
    const result = cx.call(toClosure(captured), args);
    const values = (result.kind === 'aggregate' ? itemsOf(result) : [result]).map((term) => materialize(cx, term));
    cx.builder.emit({ kind: 'return', values });
    return { name, params, results: values.map((value) => value.type), body: cx.builder.body };
  });

  // Dead code is found from a kernel, so the routine's body stands in for one.
  const {
    body: live,
    memories,
    nextId,
  } = eliminateDeadCode({
    name,
    groupSize: [1, 1, 1],
    subgroupSize: 1,
    occupancy: 0,
    checked: false,
    argumentWords: 0,
    memories: cx.memories,
    functions: [],
    body: routine.body,
    sources: [],
    nextId: cx.builder.nextId,
  });
  return { routine: { ...routine, body: live }, memories: memories as ConstantMemory[], nextId };
}
