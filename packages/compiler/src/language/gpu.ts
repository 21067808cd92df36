/** The `gpu` object of the kernel language. It exists only for the compiler, which gives each member its meaning. */
import { LockstepError } from '../errors.ts';
import type { DataType, ScalarName, ScalarType, ValueOf } from './data-types.ts';
import type { MatrixOperations } from './matrix.ts';
import type { KernelArray, ReadonlyKernelArray } from './params.ts';

/** A value of a `vec2` type. */
export interface Vec2<T = number> {
  x: T;
  y: T;
}
/** A value of a `vec3` type. */
export interface Vec3<T = number> extends Vec2<T> {
  z: T;
}
/** A value of a `vec4` type. */
export interface Vec4<T = number> extends Vec3<T> {
  w: T;
}

type Numeric = number | bigint;
type Widen<T> = T extends bigint ? bigint : T extends number ? number : T;
type Conversions = {
  /** Converts to this type, and names it. Integers wrap; floats saturate into integers, and NaN gives 0. */
  readonly [Name in ScalarName]: ScalarType<Name> & ((value: Numeric | boolean) => ValueOf<ScalarType<Name>>);
};
type AtomicUpdate = (array: KernelArray<number>, index: number, value: number) => number;
type Componentwise = <V extends Vec2<Numeric>>(a: V, b: V | V['x']) => V;
type Operator<T> = (left: T, right: T) => T;

/** The hardware's f32 approximations. */
export interface FastMath {
  /** Within 2^-11 from -π to π. */
  sin(x: number): number;
  /** Within 2^-11 from -π to π. */
  cos(x: number): number;
  /** `exp2` of a product. */
  exp(x: number): number;
  /** Within 3 + 2|x| ULP. */
  exp2(x: number): number;
  /** A product of `log2`. */
  log(x: number): number;
  /** Within 2^-21 from 0.5 to 2, and 3 ULP elsewhere. */
  log2(x: number): number;
  /** For a positive base. */
  pow(base: number, exponent: number): number;
  /** Within 4 ULP. */
  sqrt(x: number): number;
  /** The reciprocal square root, within 4 ULP. */
  rsqrt(x: number): number;
  /** Within 2.5 ULP for divisors from 2^-126 to 2^126. */
  div(a: number, b: number): number;
}

/** What a kernel can ask of the device: ids, memory, atomics, subgroups and arithmetic that JavaScript lacks. */
export interface Gpu extends Conversions {
  readonly globalId: Readonly<Vec3>;
  readonly localId: Readonly<Vec3>;
  readonly groupId: Readonly<Vec3>;
  /** Known at compile time. */
  readonly groupSize: Readonly<Vec3>;
  readonly groupCount: Readonly<Vec3>;
  /** The thread's place in its group, with x fastest. */
  readonly localIndex: number;

  /** An array that the threads of a group share. Each call in the source, once inlined and unrolled, is one array. */
  shared<T extends DataType>(type: T, length: number): KernelArray<ValueOf<T>>;
  /** A zeroed array of the thread's own. It lives in registers if every index is a constant after unrolling. */
  local<T extends DataType>(type: T, length: number): KernelArray<ValueOf<T>>;
  /** Gives this one array what `checked: false` gives all, throughout the kernel, and returns it. */
  unchecked<A extends ReadonlyKernelArray<unknown>>(array: A): A;
  /** Waits for the whole group, whose earlier writes are then visible to all its threads. */
  barrier(): void;
  /** The value that the group's first thread passes, which counts as the same for the whole group. */
  uniform<T>(value: T): Widen<T>;
  /** Constants to loop over: `for (const i of gpu.unroll(4))` compiles its body once for each. */
  unroll(end: number): readonly number[];
  /** The constants from `start` up to but not including `end`. */
  unroll(start: number, end: number, step?: number): readonly number[];

  /** Four elements from `index` on, in one instruction where the compiler can tell that they are aligned. */
  load4<T extends Numeric>(array: Readonly<KernelArray<T>>, index: number): [T, T, T, T];
  /** Writes four elements from `index` on. */
  store4<T extends Numeric>(array: KernelArray<T>, index: number, values: readonly T[]): void;
  /** Two elements from `index` on. */
  load2<T extends Numeric>(array: Readonly<KernelArray<T>>, index: number): [T, T];
  /** Writes two elements from `index` on. */
  store2<T extends Numeric>(array: KernelArray<T>, index: number, values: readonly T[]): void;

  /**
   * Starts copying `count` elements, 4, 8 or 16 bytes in all, from a buffer to a shared array. Where `condition` is
   * false it reads nothing and writes zeros. Nothing may touch the target until the thread has waited for the copy.
   */
  copyAsync<T>(
    target: KernelArray<T>,
    targetIndex: number,
    source: ReadonlyKernelArray<T>,
    sourceIndex: number,
    count: number,
    condition?: boolean,
  ): void;
  /** Makes a batch of the copies that the thread has started since its last batch, even if there are none. */
  commitCopies(): void;
  /** Waits for all the thread's batches but the latest `pending`, 0 by default. Other threads then need a barrier. */
  waitCopies(pending?: number): void;

  /** Matrix fragments. A kernel that uses them has subgroups of 32 threads on every device. */
  readonly matrix: MatrixOperations;

  /** Atomics work on buffers and shared arrays of i32, u32 and f32, and return the old value. */
  readonly atomicAdd: AtomicUpdate;
  readonly atomicSub: AtomicUpdate;
  readonly atomicMin: AtomicUpdate;
  readonly atomicMax: AtomicUpdate;
  readonly atomicAnd: AtomicUpdate;
  readonly atomicOr: AtomicUpdate;
  readonly atomicXor: AtomicUpdate;
  readonly atomicExchange: AtomicUpdate;
  /** Stores `value` if the element has the bits of `expected`, and returns the old value. */
  atomicCompareExchange(array: KernelArray<number>, index: number, expected: number, value: number): number;
  /** Reads an element that other threads may be changing with atomics. */
  atomicLoad(array: KernelArray<number>, index: number): number;
  /** Writes an element that other threads may be reaching with atomics. */
  atomicStore(array: KernelArray<number>, index: number, value: number): void;

  /** A power of two up to 32 that divides the group, known at compile time. It differs between devices. */
  readonly subgroupSize: number;
  readonly subgroupCount: number;
  readonly subgroupId: number;
  /** The thread's place in its subgroup. */
  readonly lane: number;
  /** The value that another lane passes. `lane` is taken modulo the subgroup size. */
  subgroupShuffle<T>(value: T, lane: number): Widen<T>;
  /** The value that lane `gpu.lane ^ mask` passes. */
  subgroupShuffleXor<T>(value: T, mask: number): Widen<T>;
  /** The value from `delta` lanes below, or the thread's own where there is no such lane. */
  subgroupShuffleUp<T>(value: T, delta: number): Widen<T>;
  /** The value from `delta` lanes above, or the thread's own where there is no such lane. */
  subgroupShuffleDown<T>(value: T, delta: number): Widen<T>;
  /** A u32 with bit n set where lane n passes true. */
  subgroupBallot(condition: boolean): number;
  /** Whether any lane passes true. */
  subgroupAny(condition: boolean): boolean;
  /** Whether every lane passes true. */
  subgroupAll(condition: boolean): boolean;
  /** Combines every lane's value in lane order with an associative operator, addition by default. */
  subgroupReduce<T>(value: T, operator?: Operator<T>): Widen<T>;
  /** The values of the lanes up to and including this one, combined. */
  subgroupInclusiveScan<T>(value: T, operator?: Operator<T>): Widen<T>;
  /** The first lane gets `identity`, zero by default. */
  subgroupExclusiveScan<T>(value: T, operator?: Operator<T>, identity?: T): Widen<T>;

  /**
   * The means by which the library's `tileProduct` reaches the device's own engine; call that instead. If `isDone`, the
   * tile's sums lie in rows of `stride`. Undefined for a tile that no engine takes.
   */
  engineProduct(tile: object): { isDone: boolean; sums: KernelArray<number>; stride: number } | undefined;

  /** Converts to a type that a generic kernel was given. */
  cast<T extends DataType>(type: T, value: Numeric | boolean | object): ValueOf<T>;
  /** The same bits as another type of the same size. */
  bitcast<T extends ScalarType>(type: T, value: Numeric): ValueOf<T>;
  /** A value as u32 words: one for each scalar, and two, low first, for one of 64 bits. */
  toWords<T extends DataType>(type: T, value: ValueOf<T>): number[];
  /** The inverse of `toWords`. */
  fromWords<T extends DataType>(type: T, words: readonly number[]): ValueOf<T>;
  /** The type of a number, or of an array's elements, at compile time: `gpu.typeOf(x) === gpu.f64`. */
  typeOf(value: number | ReadonlyKernelArray<number>): ScalarType<Exclude<ScalarName, 'i64' | 'u64'>>;
  /** The type of a 64-bit integer. */
  typeOf(value: bigint | ReadonlyKernelArray<bigint>): ScalarType<'i64' | 'u64'>;
  /** The type of any other value or array. */
  typeOf(value: Numeric | ArrayLike<unknown>): DataType;
  /** Gives `value` back if its `typeof` is among `types`, and else refuses the kernel, with `fix`. It costs nothing. */
  expectType<T>(value: T, types: readonly ('boolean' | 'number' | 'bigint' | 'object' | 'function')[], fix: string): T;

  /** The leading zero bits of an integer. */
  clz(x: Numeric): number;
  /** The trailing zero bits of an integer. */
  ctz(x: Numeric): number;
  /** The set bits of an integer. */
  popcount(x: Numeric): number;
  /** An integer's bits in reverse order. */
  reverseBits<T extends Numeric>(x: T): Widen<T>;
  /** Shifts left, and brings the bits that leave back in at the right. */
  rotateLeft<T extends Numeric>(x: T, count: number): Widen<T>;
  /** The high half of the full product. */
  mulHi<T extends Numeric>(a: T, b: T): Widen<T>;

  /** `a * b + c`, rounded once. Nothing else is fused. */
  fma(a: number, b: number, c: number): number;
  /** Rounds to the nearest whole number, ties to even. */
  roundEven(x: number): number;
  /** The nearest f32 that a tf32 product reads whole. Ties go away from zero. */
  roundTf32(x: number): number;
  /** The error function. */
  erf(x: number): number;
  /** `x`, kept from `low` to `high`. */
  clamp<T extends Numeric>(x: T, low: T, high: T): Widen<T>;
  readonly fast: FastMath;

  /** Makes `{ x, y }`. */
  vec2<T extends Numeric>(x: T, y: T): Vec2<Widen<T>>;
  /** Makes `{ x, y, z }`. */
  vec3<T extends Numeric>(x: T, y: T, z: T): Vec3<Widen<T>>;
  /** Makes `{ x, y, z, w }`. */
  vec4<T extends Numeric>(x: T, y: T, z: T, w: T): Vec4<Widen<T>>;
  readonly add: Componentwise;
  readonly sub: Componentwise;
  readonly mul: Componentwise;
  readonly div: Componentwise;
  /** The dot product. */
  dot<V extends Vec2<Numeric>>(a: V, b: V): V['x'];
  /** The cross product. */
  cross(a: Vec3, b: Vec3): Vec3;
  /** The Euclidean length. */
  length(v: Vec2): number;
  /** The vector divided by its length. */
  normalize<V extends Vec2>(v: V): V;

  /** Philox4x32-10: four random u32 for a counter and a key, the same on every backend. */
  philox(counter: readonly number[], key: readonly number[]): [number, number, number, number];
  /** The first word of `philox([index, draw, 0, 0], [seed, 0])`. */
  randomU32(seed: number, index: number, draw?: number): number;
  /** An f32 from 0 up to but not including 1: the top 24 bits of `randomU32`. */
  random(seed: number, index: number, draw?: number): number;

  /** Prints on the host, as `console.log` would, when the launch is next waited for. */
  log(...values: unknown[]): void;
  /** Fails the launch unless the condition holds. */
  assert(condition: unknown, ...message: unknown[]): void;
}

/** For helpers, which list it in `uses`. A kernel's body gets the same object as its second argument. */
export const gpu = new Proxy({} as Gpu, {
  get(target, member) {
    if (typeof member === 'symbol' || member in target || member === 'then') return Reflect.get(target, member);
    throw new LockstepError(`gpu.${member} works only inside a kernel that a device launches`);
  },
});
