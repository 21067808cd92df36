/** All that is worked out about a kernel once, whatever shape it is later launched with. */
import { type DataType, type Param, u32 } from '@lockstep-gpu/compiler';
import type { ImportedParam } from '../shared/kernel.ts';
import { Refusal } from '../shared/refusal.ts';
import { findZeros, type ZerosOf } from './analysis/alignment.ts';
import { type Access, findPlaces, type Places } from './analysis/places.ts';
import { findBases, findOrigins, type Origins } from './analysis/pointers.ts';
import { spread, ValueGraph } from './analysis/value-graph.ts';
import { passInRegisters } from './flow/call-params.ts';
import { inlineEntry } from './flow/inline.ts';
import { bitsOf, inForwardOrder } from './flow/program.ts';
import { type Declaration, placeVariables, registersUsed } from './flow/registers.ts';
import { type Node, structure, tidy } from './flow/structure.ts';
import { splitRegisters } from './flow/webs.ts';
import { elementFor, type Field, inferFields, isBufferParam, statedFields } from './parameters.ts';
import { parametersOf } from './signatures.ts';
import { leavesIn, type Operand, type PtxFunction, type PtxModule, type Variable } from './syntax/tree.ts';

/** The parameter that gives the size of `extern __shared__` memory. */
export const SHARED_BYTES = 'sharedBytes';

/** New names for the parameters that are inferred, or names with types. */
export type StatedParams = readonly string[] | Readonly<Record<string, Param>>;

export interface Storage {
  readonly variable: Variable;
  /** The parameter that supplies it, if any. */
  readonly param: string | undefined;
  readonly element: DataType;
  /** The bytes of its widest access. */
  readonly grain: number;
}

export interface Plan {
  readonly entry: Node;
  /** The registers whose value is used in the end. */
  readonly read: ReadonlySet<Operand>;
  readonly declarations: ReadonlyMap<Node, readonly Declaration[]>;
  readonly params: readonly ImportedParam[];
  readonly kernelParams: readonly Variable[];
  readonly fields: readonly (Field & { readonly grain: number })[];
  readonly storage: readonly Storage[];
  readonly places: Places;
  readonly origins: Origins;
  readonly zerosOf: ZerosOf;
  readonly addressBits: 32 | 64;
}

const grainOf = (accesses: readonly Access[]): number =>
  accesses.reduce((widest, { type, lanes }) => Math.max(widest, (bitsOf(type) / 8) * (lanes.length || 1)), 1);

function renamed(entry: PtxFunction, fields: readonly Field[], names: readonly string[]): Field[] {
  if (names.length !== fields.length || names.some((name) => typeof name !== 'string')) {
    const cause = `the \`params\` for \`${entry.name}\` must be ${fields.length} names`;
    throw new Refusal(cause, entry.at, `They stand for ${fields.map(({ name }) => name).join(', ')}.`);
  }
  return fields.map((field, i) => ({ ...field, name: names[i]! }));
}

/** Adds to `written` the variables that the kernel writes. Those are never compiled in. */
function planKernel(
  module: PtxModule,
  source: PtxFunction,
  stated: StatedParams | undefined,
  written: Set<Variable>,
): Plan {
  const { addressBits } = module;
  const addressBytes = addressBits / 8;
  const kernelParams = parametersOf(source);
  const start = inlineEntry(module, source);
  tidy(start);
  passInRegisters(inForwardOrder(start), kernelParams);
  splitRegisters(inForwardOrder(start));
  const nodes = structure(start);
  const instructions = [...nodes.keys()].flatMap((block) => block.instructions);
  const demoted = module.demotesDoubles && instructions.find(({ modifiers }) => modifiers.includes('f64'));
  if (demoted)
    throw new Refusal('`.f64` under `map_f64_to_f32` is not supported', demoted.at, 'Compile for sm_13 or later.');
  const read = registersUsed(instructions);
  const places = findPlaces(instructions);
  const { accesses } = places;
  const graph = new ValueGraph(instructions, accesses, addressBits);

  const mentioned = instructions.flatMap(({ operands }) => operands.flatMap(leavesIn));
  const variables = [...new Set(mentioned)].filter((operand) => operand.kind === 'variable');
  for (const variable of variables) graph.holderOf(variable);
  const typed = stated && !Array.isArray(stated) ? new Map<string, Param>(Object.entries(stated)) : undefined;
  const isExtra = (name: string) => name === SHARED_BYTES || module.variables.some((each) => each.name === name);

  let fields = typed
    ? statedFields(
        source,
        kernelParams,
        [...typed].filter(([name]) => !isExtra(name)),
        addressBytes,
      )
    : inferFields(kernelParams, instructions, places, addressBytes);
  const cellOf = ({ variable, offset }: Field) => graph.cellAt(variable, offset);
  const isWideEnough = ({ type }: Field) => type.size === addressBytes && type.name[0] !== 'f';
  const candidates = fields.filter((field) => (typed ? field.isPointer : isWideEnough(field)));
  const certain = candidates.filter((field) => typed || field.variable.isPointer);
  const bases = findBases(graph, instructions, accesses, candidates.map(cellOf), certain.map(cellOf));
  if (!typed) {
    const used = new Set([...read].map((register) => graph.holderOf(register)));
    // An unused parameter of 64 bits is most often a pointer, and as a buffer it can be left out.
    const isUnused = (field: Field) =>
      addressBits === 64 && ![...spread([cellOf(field)], new Set())].some((holder) => used.has(holder));
    const pointers = new Set(candidates.filter((field) => bases.has(cellOf(field)) || isUnused(field)));
    fields = fields.map((field) => (pointers.has(field) ? { ...field, isPointer: true } : field));
    if (stated) fields = renamed(source, fields, stated as readonly string[]);
  }
  const origins = findOrigins(graph, accesses, fields.filter(({ isPointer }) => isPointer).map(cellOf), bases);

  const params: ImportedParam[] = [];
  const addBuffer = (name: string, reaching: readonly Access[]) => {
    const param = typed?.get(name);
    const { type, accepts } = isBufferParam(param) ? param : { type: elementFor(reaching), accepts: 'any' as const };
    params.push({ name, kind: 'buffer', type, accepts });
  };
  const plannedFields = fields.map((field) => {
    const reaching = field.isPointer ? origins.accessesFrom(cellOf(field)) : [];
    if (field.isPointer) addBuffer(field.name, reaching);
    else params.push({ name: field.name, kind: 'value', type: field.type });
    return { ...field, grain: grainOf(reaching) };
  });

  const storage = variables.flatMap((variable): Storage | [] => {
    if (kernelParams.includes(variable) && !places.indexed.has(variable)) return [];
    const { name, space, bytes, initializer } = variable;
    const reaching = origins.accessesFrom(graph.holderOf(variable));
    // The host cannot fill a variable that the compiler made up, which has a `$` in its name.
    const hasContents = initializer || name.includes('$') || (bytes === 1 && reaching.length === 0);
    if (space === 'global' && reaching.some(({ isWrite }) => isWrite)) written.add(variable);
    const isTable = hasContents && !typed?.has(name) && !written.has(variable);
    let param: string | undefined;
    if (space === 'shared' && bytes === 0) param = SHARED_BYTES;
    else if ((space === 'global' || space === 'const') && !isTable) {
      param = name;
      addBuffer(name, reaching);
    }
    return { variable, param, element: reaching.length > 0 ? elementFor(reaching) : u32, grain: grainOf(reaching) };
  });
  if (typed?.has(SHARED_BYTES) || storage.some(({ param }) => param === SHARED_BYTES)) {
    params.push({ name: SHARED_BYTES, kind: 'shared', elementSize: 1 });
  }
  for (const [name, param] of typed ?? []) {
    if (isBufferParam(param) && !params.some((known) => known.name === name)) addBuffer(name, []);
  }
  const names = new Set<string>();
  for (const { name } of params) {
    if (names.has(name)) throw new Refusal(`\`${source.name}\` has two parameters named \`${name}\``, source.at);
    names.add(name);
  }

  return {
    entry: nodes.get(start)!,
    read,
    declarations: placeVariables(nodes),
    params,
    kernelParams,
    fields: plannedFields,
    storage,
    places,
    origins,
    zerosOf: findZeros(instructions),
    addressBits,
  };
}

/** A variable that one kernel writes is a buffer for all, or the others would go on reading its initial value. */
export function planKernels(
  module: PtxModule,
  entries: readonly PtxFunction[],
  leftOut: readonly PtxFunction[],
  params: ReadonlyMap<string, StatedParams>,
): Plan[] {
  const written = new Set<Variable>();
  const planOf = (entry: PtxFunction) => planKernel(module, entry, params.get(entry.name), written);
  const isOutdated = ({ storage }: Plan) => storage.some(({ variable, param }) => !param && written.has(variable));
  const plans = entries.map(planOf);
  const compiledIn = plans
    .flatMap(({ storage }) => storage)
    .flatMap(({ variable, param }) =>
      !param && variable.space === 'global' && !variable.name.includes('$') ? [variable] : [],
    );
  for (const entry of compiledIn.length > 0 ? leftOut : []) {
    try {
      planOf(entry);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      // There is no telling what a kernel that cannot be imported writes.
      for (const variable of compiledIn) written.add(variable);
    }
  }
  return plans.map((plan, i) => (isOutdated(plan) ? planOf(entries[i]!) : plan));
}
