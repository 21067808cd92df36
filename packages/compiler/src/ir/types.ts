/**
 * The IR: typed, structured, plain data that `structuredClone` copies whole.
 *
 * - Values are scalars. Front ends take vectors and structs apart; only a load or store moves several at once.
 * - A register is defined once and is visible to the statements after it in its block, and to blocks nested in those.
 *   A variable has the same scope, but changes through `set`.
 * - Control flow is nested `if`, `block` and `loop`, left by labelled `break`. Nothing follows a `break` or a `return`
 *   in its block.
 * - Registers, variables, labels and memories draw their ids from one sequence, unique across a kernel and its functions.
 * - Passes never change their input: they return a new kernel, which may share statements with the old one.
 */
import type { OpName } from './ops.ts';

/** The integer types of registers. */
export type IntegerType = 'i32' | 'u32' | 'i64' | 'u64';
/** The float types of registers. */
export type FloatType = 'f32' | 'f64';
/** The type of a register, a variable or a constant. */
export type ValueType = 'bool' | IntegerType | FloatType;
/** 8- and 16-bit accesses load as, and store the low bits of, an i32. An f16 is a u16 and a conversion. */
export type AccessType = IntegerType | FloatType | 'i8' | 'u8' | 'i16' | 'u16';

/** How a matrix product reads its operands. `tf32` is f32 with the low 13 bits ignored. */
export type MatrixFormat = 'f16' | 'tf32' | 'f32' | 'f64';

/** `bigint` for 64-bit integers; always exactly representable in its type. */
export type Literal = number | bigint | boolean;
/** A size or a place on three axes. */
export type Dim3 = readonly [x: number, y: number, z: number];
/** x, y or z. */
export type Axis = 0 | 1 | 2;

/** A value that one statement defines. */
export interface Register {
  readonly kind: 'register';
  readonly id: number;
  readonly type: ValueType;
}

/** A value known at compile time. */
export interface Constant {
  readonly kind: 'constant';
  readonly type: ValueType;
  readonly value: Literal;
}

/** An operand of a statement. */
export type Value = Register | Constant;

/** A thread's scalar that may be assigned again. */
export interface Variable {
  readonly id: number;
  readonly type: ValueType;
}

/** Text that statements point into. `line` and `column` (from 1 and 0) place its first character in `file`. */
export interface Source {
  readonly text: string;
  readonly file?: string;
  readonly line?: number;
  readonly column?: number;
}

/** A range of characters in `IrKernel.sources[source]`. */
export interface Span {
  readonly source: number;
  readonly start: number;
  readonly end: number;
}

interface MemoryBase {
  readonly id: number;
  /** The user's name for it, for messages only: it may hold any characters. */
  readonly name: string;
  /** Bytes per element: the unit of its length, and of the index that an error reports. */
  readonly elementSize: number;
  /** Treated as in an unchecked kernel, whatever the kernel says. */
  readonly unchecked?: boolean;
}

/** Device memory passed to a launch. Passes never drop or reorder these. */
export interface BufferMemory extends MemoryBase {
  readonly space: 'buffer';
  readonly writable: boolean;
  /** The argument word that holds its length; absent on the report buffer. */
  readonly lengthWord?: number;
  /** A power of two, at most 16, that divides the byte offset of the bound range. */
  readonly align: number;
  /**
   * Equal on buffers that lie in one allocation, when at least one of them is writable. A buffer without it is changed
   * through no other name while the kernel runs.
   */
  readonly aliasGroup?: number;
}

/** One copy per group (`shared`) or thread (`local`), aligned to 16 bytes, with unspecified first contents. */
export interface ScratchMemory extends MemoryBase {
  readonly space: 'shared' | 'local';
  readonly length: number;
}

/** A table fixed at compile time, as little-endian 32-bit words, aligned to 16 bytes. */
export interface ConstantMemory extends MemoryBase {
  readonly space: 'constant';
  readonly length: number;
  readonly words: readonly number[];
}

/** What an address may point into. */
export type Memory = BufferMemory | ScratchMemory | ConstantMemory;

/**
 * The byte `index * stride + offset` of a memory, computed without wrapping. `index` is an i32; it or `offset` may be
 * negative while the sum is in range. `stride` and `offset` are multiples of the access type's size.
 */
export interface Address {
  readonly memory: number;
  readonly index: Value;
  readonly stride: number;
  readonly offset: number;
  /** The source gave the index as a u32, and an error shows it so. */
  readonly unsigned?: boolean;
}

interface Located {
  readonly at?: Span;
}

interface Access extends Located {
  readonly address: Address;
  readonly type: AccessType;
  /** When false, memory is not touched and every result is zero. */
  readonly guard?: Value;
  /** The host guarantees that it is in range, so it needs no check. */
  readonly inBounds?: boolean;
}

/** Applies an operation from the table. */
export interface Op extends Located {
  readonly kind: 'op';
  readonly op: OpName;
  readonly result: Register;
  readonly args: readonly Value[];
}

/** An i32 from 0. On each axis `groupId * groupSize + localId` stays below 2^31. */
export interface Builtin extends Located {
  readonly kind: 'builtin';
  readonly name: 'localId' | 'groupId';
  readonly axis: Axis;
  readonly result: Register;
}

/** One 32-bit word of the launch's arguments (see arguments.ts), as i32, u32 or f32. */
export interface Argument extends Located {
  readonly kind: 'argument';
  readonly word: number;
  readonly result: Register;
  /** Facts that the host guarantees, for the optimiser. */
  readonly nonNegative?: boolean;
  readonly multipleOf?: number;
}

/** Runs each time it is reached, so in a loop it resets the variable. */
export interface Declare extends Located {
  readonly kind: 'declare';
  readonly variable: Variable;
  readonly value: Value;
}

/** Reads a variable. */
export interface GetVariable extends Located {
  readonly kind: 'get';
  readonly variable: Variable;
  readonly result: Register;
}

/** Assigns to a variable. */
export interface SetVariable extends Located {
  readonly kind: 'set';
  readonly variable: Variable;
  readonly value: Value;
}

/** Reads 1, 2 or 4 consecutive values, or up to 16 bytes of narrow ones. */
export interface Load extends Access {
  readonly kind: 'load';
  readonly results: readonly Register[];
  /** Every thread of the group runs this unguarded load of one shared u32 together, and gets the same value. */
  readonly uniform?: boolean;
}

/** Writes one or more neighbouring values to memory. */
export interface Store extends Access {
  readonly kind: 'store';
  readonly values: readonly Value[];
  /** To shared memory only. It takes effect at any time until the thread's `waitCopies` covers it. */
  readonly async?: boolean;
}

/** What an atomic statement does. */
export type AtomicOp = 'load' | 'store' | 'exchange' | 'compareExchange' | 'add' | 'min' | 'max' | 'and' | 'or' | 'xor';

/**
 * A relaxed atomic on a buffer or shared memory, giving the old value. `args` is empty for `load`,
 * `[expected, replacement]` for `compareExchange` (which compares bits and never fails spuriously), else `[operand]`.
 */
export interface Atomic extends Access {
  readonly kind: 'atomic';
  readonly type: 'i32' | 'u32' | 'f32';
  readonly op: AtomicOp;
  readonly args: readonly Value[];
  /** Absent for `store` only. */
  readonly result?: Register;
}

/** Waits for the whole group, and orders its accesses to shared memory or to `all` memory. */
export interface Barrier extends Located {
  readonly kind: 'barrier';
  readonly scope: 'shared' | 'all';
}

/**
 * The u32 `value` of another thread in the subgroup. `lane` is an i32 below the subgroup size. Like a ballot, it orders
 * the subgroup's atomics on shared memory.
 */
export interface Shuffle extends Located {
  readonly kind: 'shuffle';
  readonly result: Register;
  readonly value: Value;
  readonly lane: Value;
}

/** A u32 with bit n set where `condition` holds in lane n of the subgroup. */
export interface Ballot extends Located {
  readonly kind: 'ballot';
  readonly result: Register;
  readonly condition: Value;
}

/** The u32 `value` of the group's first thread. */
export interface Broadcast extends Located {
  readonly kind: 'broadcast';
  readonly result: Register;
  readonly value: Value;
}

/** An i32 that the host knows at each launch: a constant, or an argument word times a constant. */
export type LaunchCount = number | { readonly word: number; readonly factor: number };

/** A batch of matrices in a buffer. Its offset and strides count elements. */
export interface TileOperand {
  readonly memory: number;
  /** Whether consecutive elements differ in k. */
  readonly isAlongK: boolean;
  readonly offset: LaunchCount;
  readonly stride: LaunchCount;
  readonly batchStride: LaunchCount;
}

/** What is known of a tile product at compile time. */
export interface TileShape {
  readonly rows: number;
  readonly columns: number;
  readonly stages: number;
  /** `tf32` rounds f32 operands to 11 bits. `split` takes two such parts of each, and may overflow from 2^102 on. */
  readonly operands: 'f16' | 'tf32' | 'split';
  readonly a: TileOperand;
  readonly b: TileOperand;
}

/**
 * Offers one tile of A·B to the device, which may decline: `result` is then false, and nothing has happened. Otherwise
 * the group waits as at a barrier, and the shared array `sums` is overwritten, starting with the tile's f32 sums.
 * Elements outside the matrices count as zero. tile-product.ts has the shapes and sizes.
 */
export interface TileProduct extends Located, TileShape {
  readonly kind: 'tileProduct';
  readonly m: LaunchCount;
  readonly n: LaunchCount;
  readonly k: LaunchCount;
  readonly batches: LaunchCount;
  readonly sliceLength: LaunchCount;
  /** The numbers of the tile's row, its column, its batch and its slice of k: i32 on which the whole group agrees. */
  readonly args: readonly Value[];
  readonly sums: number;
  readonly result: Register;
}

/**
 * `left × right + sum` on one tile that a subgroup of 32 holds, laid out as matrix.ts says: 4, 2 and 4 registers. For
 * f64, `left` and `right` may hold two tiles each, which doubles the depth.
 */
export interface Mma extends Located {
  readonly kind: 'mma';
  readonly format: MatrixFormat;
  readonly left: readonly Value[];
  readonly right: readonly Value[];
  readonly sum: readonly Value[];
  readonly results: readonly Register[];
}

/**
 * Each thread of a subgroup of 32 gives 16 bytes: four f32, or eight i32 that hold 16 bits each. Result n, an f32 or a
 * u32, is word `lane & 3` of what lane `8n + (lane >> 2)` gave. If `transposed`, it is instead value `lane >> 2` of the
 * eight, from each of the two lanes from `8n + 2 * (lane & 3)`. What a load that is guarded off gives it is unspecified.
 */
export interface Spread extends Located {
  readonly kind: 'spread';
  readonly transposed: boolean;
  readonly values: readonly Value[];
  readonly results: readonly Register[];
}

/** Makes a batch of the thread's `async` stores that are in none yet. */
export interface CommitCopies extends Located {
  readonly kind: 'commitCopies';
}

/** Waits until all the thread's batches, but for the latest `pending`, have taken effect. */
export interface WaitCopies extends Located {
  readonly kind: 'waitCopies';
  readonly pending: number;
}

/** Made by lowering only: a load from a buffer and its `async` store, of 4, 8 or 16 aligned bytes. */
export interface Copy extends Located {
  readonly kind: 'copy';
  readonly target: Address;
  readonly source: Address;
  readonly bytes: number;
  /** The load's guard. */
  readonly reads?: Value;
}

/** Made by lowering only: a load of 16 aligned bytes of shared memory, and its `spread`. */
export interface MatrixLoad extends Located {
  readonly kind: 'matrixLoad';
  readonly source: Address;
  readonly transposed: boolean;
  readonly results: readonly Register[];
}

/** Text with holes for run-time values: `parts` has one more entry than there are values. */
export interface Message {
  readonly parts: readonly string[];
  readonly values: readonly Value[];
  /** For each value, how C's `printf` would be told to write it, such as `%8.3f`. */
  readonly formats?: readonly string[];
}

/** Fails the launch unless `condition` holds. */
export interface Check extends Located {
  readonly kind: 'check';
  readonly condition: Value;
  readonly reason: 'bounds' | 'assertion';
  readonly message: Message;
}

/** Prints a line on the host. */
export interface Log extends Located {
  readonly kind: 'log';
  readonly message: Message;
}

/** Calls one of the kernel's pure functions. */
export interface Call extends Located {
  readonly kind: 'call';
  readonly callee: string;
  readonly args: readonly Value[];
  readonly results: readonly Register[];
}

/** Runs one of two bodies. */
export interface If extends Located {
  readonly kind: 'if';
  readonly condition: Value;
  readonly consequent: Body;
  readonly alternate: Body;
}

/** A `block` runs its body once and a `loop` for ever, unless a `break` names the label. `continue` is an inner block. */
export interface Labelled extends Located {
  readonly kind: 'block' | 'loop';
  readonly label: number;
  readonly body: Body;
}

/** Leaves the block or loop with this label. */
export interface Break extends Located {
  readonly kind: 'break';
  readonly label: number;
}

/** Ends the thread, or gives a function's results. */
export interface Return extends Located {
  readonly kind: 'return';
  readonly values: readonly Value[];
}

/** Any statement of the IR. */
export type Statement =
  | Op
  | Builtin
  | Argument
  | Declare
  | GetVariable
  | SetVariable
  | Load
  | Store
  | Atomic
  | Barrier
  | Shuffle
  | Ballot
  | Broadcast
  | Mma
  | Spread
  | CommitCopies
  | WaitCopies
  | Copy
  | MatrixLoad
  | TileProduct
  | Check
  | Log
  | Call
  | If
  | Labelled
  | Break
  | Return;

/** Statements, run in order. */
export type Body = readonly Statement[];

/**
 * A pure function that always ends: it reads its parameters and constant memory, and nothing else. Its body's last
 * statement is its only `return`. Users' helpers are inlined; these hold emulation and maths routines.
 */
export interface IrFunction {
  /** Letters, digits and single underscores. */
  readonly name: string;
  readonly params: readonly Register[];
  readonly results: readonly ValueType[];
  readonly body: Body;
}

/** A whole kernel, as plain data. */
export interface IrKernel {
  /** The user's name for it, for messages only: it may hold any characters. */
  readonly name: string;
  readonly groupSize: Dim3;
  /**
   * A power of two, at most 32, that divides the group's thread count. A subgroup is that many consecutive threads,
   * counted with x fastest.
   */
  readonly subgroupSize: number;
  /** The least number of groups that should fit on one multiprocessor; 0 leaves it to the driver. */
  readonly occupancy: number;
  /** Whether lowering adds bounds checks and zeroes shared memory. */
  readonly checked: boolean;
  /**
   * A writable buffer whose first word every long loop polls, ending once it is all ones. A failed check sets it, so
   * lowering need not watch the loops itself. No loop of such a kernel makes 2^32 passes in one launch.
   */
  readonly stopBuffer?: number;
  /** The number of argument words, the launch header included. */
  readonly argumentWords: number;
  readonly memories: readonly Memory[];
  /** Callees come before their callers. */
  readonly functions: readonly IrFunction[];
  readonly body: Body;
  readonly sources: readonly Source[];
  /** Greater than every id in use. */
  readonly nextId: number;
}
