/** A snapshot's description as JSON. Reading trusts nothing: a checksum shows damage, but not intent. */
import {
  type BufferAccess,
  type BufferMemory,
  type DataType,
  type Dim3,
  layOutArguments,
  leavesOf,
  type Param,
  type Params,
  SCALAR_TYPES,
  struct,
  threadsIn,
  tileProductsOf,
  validate,
  vec2,
  vec3,
  vec4,
} from '@lockstep-gpu/compiler';
import { SnapshotError } from '../errors.ts';
import { JOB, paramsOf, STATE } from '../job-kernel.ts';
import type { Program, Step } from '../step.ts';
import { assembleValue, scalarsOf } from '../values.ts';
import type { BufferReference, Contents, SavedBuffer } from './contents.ts';
import { mostFrameWords } from './frame-size.ts';

/** `Contents` without the bytes that follow the header. */
export interface Header extends Pick<Contents, 'steps' | 'repeat'> {
  readonly turn: number;
  readonly next: number;
  readonly frames: number;
  readonly buffers: readonly Omit<SavedBuffer, 'pieces'>[];
}

const MAX_I32 = 2 ** 31 - 1;
const MAX_FRAMES = 65535;
const MAX_TYPE_DEPTH = 32;
const VECTORS = [undefined, undefined, vec2, vec3, vec4];

/** JSON has no bigint, NaN, infinity or negative zero. */
function writeScalar(_: string, value: unknown): unknown {
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (Object.is(value, -0)) return { $number: '-0' };
  return typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value;
}

function readScalar(_: string, value: unknown): unknown {
  const { $bigint, $number } = Object(value);
  if (typeof $bigint === 'string' && /^-?\d{1,20}$/.test($bigint)) return BigInt($bigint);
  return typeof $number === 'string' ? Number($number) : value;
}

function writeType(type: DataType): unknown {
  if (type.kind === 'scalar') return type.name;
  if (type.kind === 'vector') return { vector: type.component.name, lanes: Object.keys(type.fields).length };
  return { struct: Object.entries(type.fields).map(([name, field]) => ({ name, type: writeType(field) })) };
}

export function writeProgram({ ir, params, frameWords, groupCost, groupsWait }: Program): string {
  const described = Object.entries(params).map(([name, param]) =>
    param.kind === 'buffer'
      ? { name, type: writeType(param.type), access: param.access, optional: param.optional }
      : { name, type: writeType(param) },
  );
  return JSON.stringify({ params: described, frameWords, groupCost, groupsWait, ir }, writeScalar);
}

/** All but the programs. */
export function writeHeader({ steps, repeat, position, buffers }: Contents, programs: readonly Program[]): string {
  const header = {
    steps: steps.map(({ program, threads, groups, args }) => ({
      program: programs.indexOf(program),
      threads,
      groups,
      args: Object.entries(program.params).map(([name, param]) =>
        param.kind === 'buffer' ? (args[name] ?? null) : scalarsOf(param, args[name]),
      ),
    })),
    repeat,
    turn: position.turn,
    next: position.next,
    frames: position.frames.length,
    buffers: buffers.map(({ type, length }) => ({ type: writeType(type), length })),
  };
  return JSON.stringify(header, writeScalar);
}

function expect(holds: unknown, problem: string): asserts holds {
  if (!holds) throw new SnapshotError(`the snapshot is invalid: ${problem}`);
}

const fieldsOf = (value: unknown): Record<string, unknown> => Object(value);

function list(what: string, value: unknown, length?: number): unknown[] {
  expect(
    Array.isArray(value) && value.length === (length ?? value.length),
    `${what} is not a list of the right length`,
  );
  return value;
}

function integer(what: string, value: unknown, least: number, most: number): number {
  const fits = typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most;
  expect(fits, `${what} is not an integer from ${least} to ${most}`);
  return value;
}

function named<T>(what: string, value: unknown, read: (fields: Record<string, unknown>) => T): Record<string, T> {
  const entries = list(what, value).map(fieldsOf);
  const names = entries.map(({ name }) => name);
  const record = Object.fromEntries(
    entries.map((fields) => [typeof fields.name === 'string' ? fields.name : '', read(fields)]),
  );
  const keys = Object.keys(record);
  expect(
    keys.length === names.length && keys.every((key, i) => key === names[i]),
    `the names in ${what} are malformed`,
  );
  return record;
}

function readType(value: unknown, depth = 0): DataType {
  const scalar = (name: unknown) => Object.values(SCALAR_TYPES).find((type) => type.name === name);
  const { vector, lanes, struct: fields } = fieldsOf(value);
  if (fields !== undefined && depth < MAX_TYPE_DEPTH) {
    return struct(named("a struct's fields", fields, ({ type }) => readType(type, depth + 1)));
  }
  const component = scalar(vector);
  const type = component ? VECTORS[integer("a vector's lanes", lanes, 2, 4)]!(component) : scalar(value);
  expect(type, 'a type is unknown');
  return type as DataType;
}

function readParam({ type, access, optional }: Record<string, unknown>): Param {
  if (access === undefined) return readType(type);
  expect(access === 'input' || access === 'output' || access === 'inout', "a buffer's access is unknown");
  return { kind: 'buffer', type: readType(type), access: access as BufferAccess, optional: optional === true };
}

function readProgram(value: unknown): Program {
  const { ir, frameWords, groupCost, groupsWait, ...rest } = fieldsOf(value);
  const params: Params = named('the parameters', rest.params, readParam);
  validate(ir);
  expect(!Object.hasOwn(params, STATE) && !Object.hasOwn(params, JOB), "a parameter has one of the job's own names");
  expect(ir.argumentWords === layOutArguments(paramsOf({ params })).words, 'the IR does not fit its parameters');
  expect(ir.functions.length === 0, 'the IR has functions');
  expect(tileProductsOf(ir).length === 0, 'the IR has a tile product, which a job cannot stop inside');
  const state = ir.memories.findLast(({ space }) => space === 'buffer');
  expect((ir.stopBuffer ?? state?.id) === state?.id, "the IR's stop buffer is not the job's state");
  return {
    ir,
    params,
    frameWords: integer('frameWords', frameWords, 0, Math.min(mostFrameWords(ir), MAX_I32)),
    groupCost: integer('groupCost', groupCost, 1, MAX_I32),
    groupsWait: groupsWait === true,
    isTrusted: false,
  };
}

function readReference(value: unknown, type: DataType, buffers: Header['buffers']): BufferReference {
  const fields = fieldsOf(value);
  const buffer = integer("an argument's buffer", fields.buffer, 0, buffers.length - 1);
  const whole = buffers[buffer]!;
  expect(whole.type.name === type.name, "an argument's buffer has another type");
  const start = integer("an argument's start", fields.start, 0, whole.length);
  return { buffer, start, length: integer("an argument's length", fields.length, 0, whole.length - start) };
}

/** Many steps may share a program with many memories, and going through them for each would take quadratic time. */
const bufferMemories = new WeakMap<Program, readonly BufferMemory[]>();

/** Bounds checks trust a memory's element size, and lowering whether it is writable. */
function checkMemories({ program, args }: Step): void {
  const passed = Object.entries(paramsOf(program)).flatMap(([name, param]) =>
    param.kind === 'buffer' && (name === STATE || args[name] !== undefined) ? param : [],
  );
  const memories = bufferMemories.get(program) ?? program.ir.memories.filter((memory) => memory.space === 'buffer');
  bufferMemories.set(program, memories);
  const fits = passed.every(
    ({ type, access }, i) => memories[i]?.elementSize === type.size && memories[i].writable === (access !== 'input'),
  );
  expect(fits && memories.length === passed.length, "the IR's buffers are not those that are passed");
}

function readStep(value: unknown, programs: readonly Program[], buffers: Header['buffers']): Step {
  const fields = fieldsOf(value);
  const program = programs[integer("a step's program", fields.program, 0, programs.length - 1)]!;
  const axes = (what: string) =>
    list(what, fields[what], 3).map((n) => integer(what, n, 0, MAX_I32)) as unknown as Dim3;
  const [threads, groups] = [axes('threads'), axes('groups')];
  const isGrid = groups.every((count, axis) => count === Math.ceil(threads[axis]! / program.ir.groupSize[axis]!));
  expect(isGrid && threadsIn(groups) <= MAX_I32, "a step's groups do not fit its threads");

  const params = Object.entries(program.params);
  const given = list("a step's arguments", fields.args, params.length);
  const args = params.map(([name, param], i) => {
    if (param.kind !== 'buffer')
      return [name, assembleValue(param, list('a value', given[i], leavesOf(param).length).values())];
    return [name, given[i] === null && param.optional ? undefined : readReference(given[i], param.type, buffers)];
  });
  const step = { program, threads, groups, args: Object.fromEntries(args) };
  checkMemories(step);
  return step;
}

function readJson<T>(text: string, read: (value: unknown) => T): T {
  try {
    // A reviver makes parsing several times slower.
    return read(JSON.parse(text, /"\$(bigint|number)"/.test(text) ? readScalar : undefined));
  } catch (cause) {
    if (cause instanceof SnapshotError) throw cause;
    throw new SnapshotError(`the snapshot is invalid: ${(cause as Error).message}`, { cause });
  }
}

const programsIn = (value: unknown) => list('programs', value).map(readProgram);

export const readPrograms = (text: string): Program[] => readJson(text, programsIn);

/** `known` stands in for the header's own programs. */
export function readHeader(text: string, known?: readonly Program[]): Header {
  return readJson(text, (value) => {
    const fields = fieldsOf(value);
    const buffers = list('buffers', fields.buffers)
      .map(fieldsOf)
      .map(({ type, length }) => ({ type: readType(type), length: integer("a buffer's length", length, 0, MAX_I32) }));
    const programs = known ?? programsIn(fields.programs);
    const steps = list('steps', fields.steps).map((step) => readStep(step, programs, buffers));
    expect(steps.length > 0, 'it has no steps');
    const repeat = integer('repeat', fields.repeat, 0, Math.floor(MAX_I32 / steps.length));
    const turn = integer('turn', fields.turn, 0, repeat * steps.length);
    const { program, groups } = steps[turn % steps.length]!;
    const next = integer('next', fields.next, 0, threadsIn(groups));
    const frames = integer('frames', fields.frames, 0, program.frameWords ? Math.min(next, MAX_FRAMES) : 0);
    return { steps, repeat, turn, next, frames, buffers };
  });
}
