/** Turns the operations that a device lacks into calls, and adds the routines that they call to the kernel. */
import { excerpt, KernelError, locationOf } from '../errors.ts';
import type { Features } from '../features.ts';
import { translateRoutine } from '../frontend/translate.ts';
import { Builder } from '../ir/builder.ts';
import { cloneFunction } from '../ir/clone.ts';
import { OPS, operandType } from '../ir/ops.ts';
import { isFloat } from '../ir/scalars.ts';
import type { Body, ConstantMemory, IrFunction, IrKernel, Op, Statement, ValueType } from '../ir/types.ts';
import { contains, isAccess, mapBodies } from '../ir/walk.ts';
import { SCALAR_TYPES } from '../language/data-types.ts';
import { MATHS_ROUTINES } from '../maths/index.ts';
import { CONVERSION_ROUTINES } from './conversions.ts';
import { FLOAT_ROUTINES } from './floats.ts';
import { INTEGER_ROUTINES } from './integers.ts';
import type { Routine } from './routine.ts';
import { F64_ROUTINES } from './soft-f64.ts';
import { isSplit, movesBits } from './split.ts';

function needsRoutine(statement: Statement, features: Features): statement is Op {
  if (statement.kind !== 'op') return false;
  const { op, args, result } = statement;
  const type = operandType(op, args);
  if (isSplit(type, features) || isSplit(result.type, features)) return !movesBits(statement);
  return Boolean(OPS[op].optional) && !features.nativeOps.includes(`${op}.${type}`);
}

function routineFor({ op, args }: Op): Routine | undefined {
  const typed = isFloat(operandType(op, args)) ? (FLOAT_ROUTINES[op] ?? F64_ROUTINES[op]) : INTEGER_ROUTINES[op];
  return typed ?? CONVERSION_ROUTINES[op] ?? MATHS_ROUTINES[op];
}

function routineName({ op, args, result }: Op): string {
  const name = `${op}_${operandType(op, args)}`;
  return Array.isArray(OPS[op].result) ? `${name}_${result.type}` : name;
}

const mapStatements = (body: Body, map: (statement: Statement) => Statement): Body =>
  body.map((statement) => map(mapBodies(statement, (nested) => mapStatements(nested, map))));

interface Translation {
  readonly routine: IrFunction;
  readonly memories: readonly ConstantMemory[];
}

/** By the device's features and then by the routine's name. */
const translations = new Map<string, Map<string, Translation>>();

function translationsFor(features: Features): Map<string, Translation> {
  const key = JSON.stringify(features);
  if (!translations.has(key)) translations.set(key, new Map());
  return translations.get(key)!;
}

function translate(use: Op, source: Routine, features: Features): Translation {
  const resultType = (SCALAR_TYPES as Partial<Record<ValueType, unknown>>)[use.result.type];
  const paramTypes = use.args.map(({ type }) => type);
  const { routine, memories } = translateRoutine(routineName(use), source, paramTypes, 0, [features, resultType]);
  const body = mapStatements(routine.body, (statement) => {
    // Its positions point into sources that the kernel does not have.
    const unplaced = { ...statement, at: undefined };
    // The language spells only the saturating conversion, so the routine for that gets the plain one by this name.
    const isPlain = use.op === 'saturate' && unplaced.kind === 'op' && unplaced.op === 'saturate';
    return isPlain ? { ...unplaced, op: 'convert' } : unplaced;
  });
  return { routine: { ...routine, body }, memories };
}

export function linkRoutines(kernel: IrKernel, features: Features): IrKernel {
  const lacksSomething = (body: Body) => contains(body, (statement) => needsRoutine(statement, features));
  if (!lacksSomething(kernel.body) && !kernel.functions.some(({ body }) => lacksSomething(body))) return kernel;

  const ids = new Builder(kernel.nextId);
  const cache = translationsFor(features);
  const functions: IrFunction[] = [];
  const callees = new Map<string, string>();
  // Keyed by contents, since routines such as sine and cosine bring copies of one table.
  const tables = new Map<string, ConstantMemory>();

  const linkTable = (table: ConstantMemory): number => {
    const key = `${table.elementSize}:${table.words}`;
    if (!tables.has(key)) tables.set(key, { ...table, id: ids.id() });
    return tables.get(key)!.id;
  };

  const linkRoutine = (use: Op, name: string): string => {
    const source = routineFor(use);
    if (!source) {
      throw new KernelError(kernel.name, `this device has no \`${use.op}\` on ${operandType(use.op, use.args)}`, {
        excerpt: excerpt(kernel.sources, use.at),
        location: locationOf(kernel.sources, use.at),
        fix: 'No routine emulates it either: write it with other operations, or use a device that has it.',
      });
    }
    if (!cache.has(name)) cache.set(name, translate(use, source, features));
    const { routine, memories } = cache.get(name)!;
    const tableIds = new Map(memories.map((table) => [table.id, linkTable(table)]));
    const copy = cloneFunction(routine, ids);
    const body = mapStatements(copy.body, (statement) =>
      isAccess(statement)
        ? { ...statement, address: { ...statement.address, memory: tableIds.get(statement.address.memory)! } }
        : linkStatement(statement),
    );
    const callee = kernel.functions.some((other) => other.name === name) ? `${name}_${ids.id()}` : name;
    functions.push({ ...copy, name: callee, body });
    return callee;
  };

  const linkStatement = (statement: Statement): Statement => {
    if (!needsRoutine(statement, features)) return statement;
    const name = routineName(statement);
    if (!callees.has(name)) callees.set(name, linkRoutine(statement, name));
    return {
      kind: 'call',
      callee: callees.get(name)!,
      args: statement.args,
      results: [statement.result],
      at: statement.at,
    };
  };

  for (const callee of kernel.functions) functions.push({ ...callee, body: mapStatements(callee.body, linkStatement) });
  const body = mapStatements(kernel.body, linkStatement);
  return { ...kernel, memories: [...kernel.memories, ...tables.values()], functions, body, nextId: ids.nextId };
}
