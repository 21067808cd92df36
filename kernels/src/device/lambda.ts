/** Running a user's function on the elements of several buffers. */
import {
  type Arguments,
  type BodyParams,
  Buffer,
  type DataType,
  gpu,
  helper,
  input,
  isDataType,
  type Param,
  type Params,
  type ReadonlyKernelArray,
  type ValueOf,
} from '@lockstep-gpu/core';
import { from, type Source } from '../group/tile.ts';
import { checkBuffers, checkFunctions, checkShape, refuse } from '../operands.ts';

/** One buffer, or several of one length. */
export type Inputs = Buffer | readonly [Buffer, ...Buffer[]];

type ElementOf<B> = B extends Buffer<infer T> ? ValueOf<T> : never;
type ElementsOf<I> = I extends Buffer ? [ElementOf<I>] : { [K in keyof I]: ElementOf<I[K]> };

export type FirstType<I> =
  I extends Buffer<infer T> ? T : I extends readonly [Buffer<infer T>, ...unknown[]] ? T : never;

/** Takes an element of each input, then their index, then the call's `args`. */
export type Lambda<I, P extends Params, R> = (
  ...args: [...elements: Extract<ElementsOf<I>, readonly unknown[]>, index: number, args: BodyParams<P>]
) => R;

/** Values and whole buffers that a function needs at run time, declared and passed as for a kernel. */
export interface LambdaOptions<P extends Params> {
  readonly params?: P | undefined;
  readonly args?: NoInfer<Arguments<P>> | undefined;
}

type AnyLambda = (...args: never[]) => unknown;

/** All that a kernel depends on of a function and its inputs. */
export interface Mapping {
  readonly types: readonly DataType[];
  readonly lambda: AnyLambda;
  readonly params: Params;
}

export interface BoundMapping {
  readonly mapping: Mapping;
  readonly inputs: readonly Buffer[];
  /** The buffers among the user's `args`, which may be read at any index. */
  readonly tables: readonly Buffer[];
  /** Adds the arguments for the parameters of `mappingParams` to the kernel's own. */
  argumentsWith(own: Record<string, unknown>): Record<string, unknown>;
}

export const itself = <T>(value: T): T => value;

/** A function's result. Were there none, it would pass for false, or for no bin. */
export const answered = helper({
  uses: () => [gpu],
  body: <T>(result: T): T =>
    gpu.expectType(result, ['boolean', 'number', 'bigint'], 'Make the function give one. In braces it needs `return`.'),
});

/** The library's own parameters start with `$`, which keeps them apart from the user's. */
const inputNames: string[] = [];
const inputName = (i: number) => (inputNames[i] ??= `$input${i}`);

const NONE = {};

function checkInputs(call: string, given: Inputs): readonly Buffer[] {
  if (!Array.isArray(given)) {
    checkBuffers(call, { input: given as Buffer });
    return [given as Buffer];
  }
  const [first] = given as Buffer[];
  if (given.length === 0) throw refuse(call, 'the list of inputs is empty. Give it at least one buffer.');
  for (const [i, buffer] of given.entries()) {
    if (buffer instanceof Buffer && buffer.device === first!.device && buffer.length === first!.length) continue;
    checkBuffers(call, { 'inputs[0]': first, [`inputs[${i}]`]: buffer ?? null });
    checkShape(call, `inputs[${i}]`, buffer, [first!.length]);
  }
  return given;
}

/** Checks a function, and the names of its parameters and arguments. */
export function checkLambda(call: string, lambda: unknown, params: Params, args: object | undefined): void {
  checkFunctions(call, { lambda: lambda ?? null });
  for (const name in params) {
    if (name.startsWith('$')) throw refuse(call, `the parameter \`${name}\` starts with $. Give it another name.`);
  }
  for (const name in args) {
    if (!(name in params)) throw refuse(call, `\`args.${name}\` is not declared. Give its type in \`params\`.`);
  }
}

/** The same, for a function that may write to no buffer. */
export function checkReadingLambda(call: string, lambda: unknown, params: Params, args: object | undefined): void {
  checkLambda(call, lambda, params, args);
  for (const name in params) {
    const param: Param | undefined = params[name];
    if (param?.kind === 'buffer' && param.access !== 'input') {
      throw refuse(
        call,
        `the parameter \`${name}\` is writable, but a function may only read. Declare it with input().`,
      );
    }
  }
}

/** Checks a call's inputs, function and arguments. */
export function bindMapping(
  call: string,
  given: Inputs,
  lambda: AnyLambda,
  { params = NONE, args }: LambdaOptions<Params> = NONE,
): BoundMapping {
  const inputs = checkInputs(call, given);
  checkReadingLambda(call, lambda, params, args);
  const tables = args ? Object.values(args).filter((value) => value instanceof Buffer) : [];
  const argumentsWith = (own: Record<string, unknown>) => {
    for (let i = 0; i < inputs.length; i++) own[inputName(i)] = inputs[i];
    return args ? { ...args, ...own } : own;
  };
  return { mapping: { types: inputs.map(({ type }) => type), lambda, params }, inputs, tables, argumentsWith };
}

export const mappingParams = ({ types, params }: Mapping): Params => ({
  ...Object.fromEntries(types.map((type, i) => [inputName(i), input(type)])),
  ...params,
});

/** Whether the function is handed a buffer that it may index, so that its kernel must be checked. */
export const hasTables = ({ params }: Mapping): boolean => Object.values(params).some(({ kind }) => kind === 'buffer');

/** Makes the kernel function that turns a body's first argument into the function's results. */
export function mappedSource<T>({ types, lambda }: Mapping): (args: object) => Source<T> & { length: number } {
  const names = types.map((_, i) => inputName(i));
  const apply = lambda as (...args: unknown[]) => T;
  return helper({
    uses: () => [names, apply, from],
    body(args: object) {
      const arrays = names.map((name) => (args as Record<string, ReadonlyKernelArray<unknown>>)[name]!);
      return {
        length: arrays[0]!.length,
        one: (index: number) => apply(...arrays.map((array) => array[index]), index, args),
        four(index: number) {
          const quads = arrays.map((array) => from(array).four(index));
          return [0, 1, 2, 3].map((step) => apply(...quads.map((quad) => quad[step]), index + step, args));
        },
      };
    },
  });
}

/** The type of a function's results: as stated, or that of `out`, or else that of the first input. */
export function resultType(
  call: string,
  { type, out }: { type?: DataType | undefined; out?: Buffer | undefined },
  first: Buffer,
): DataType {
  checkBuffers(call, { input: first, out });
  if (type !== undefined && !isDataType(type)) throw refuse(call, '`type` is not a type, such as f32');
  return type ?? out?.type ?? first.type;
}
