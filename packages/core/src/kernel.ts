/** What a device needs of a kernel, whichever front end made it. */
import {
  type Dim3,
  type Features,
  type IrKernel,
  isDataType,
  KernelError,
  type Params,
  subgroupSizeFor,
} from '@lockstep-gpu/compiler';
import type { NativeKernel, Target } from './backend.ts';
import { describe, inKernel, isCount, isRecord } from './describe.ts';
import { ArgumentError } from './errors.ts';
import { type Box, checkLaunchBoxTable, type LaunchBox, resolveLaunchBox } from './launch-box.ts';
import { BoxChoice } from './tuning/box-choice.ts';

/** A size on up to three axes. Missing axes are 1. */
export type Extent = number | readonly [x: number, y?: number, z?: number];

/** All that a kernel's IR depends on besides its source. */
export interface KernelShape {
  readonly groupSize: Dim3;
  readonly subgroupSize: number;
  readonly occupancy: number;
  readonly features?: Features;
  /** The resolved launch box; empty for a kernel without one. */
  readonly box: Readonly<Record<string, unknown>>;
  /** The optional buffers that the launch leaves out. They get no memory. */
  readonly absent: readonly string[];
  /** The launch's values of the kernel's `fixedParams`. Absent when there is no launch. */
  readonly fixed?: Readonly<Record<string, number>>;
}

/** What a device launches. `kernel`, the importers and `defineKernel` make one. */
export interface Kernel<P extends Params = Params, B = unknown> {
  readonly name: string;
  readonly params: P;
  readonly groupSize?: Dim3 | undefined;
  readonly launchBox?: object | undefined;
  readonly groupsWait?: boolean | undefined;
  /** The u32 parameters that its IR depends on, such as the length of a shared array. */
  readonly fixedParams?: readonly string[] | undefined;
  /** By the name of a backend, code that it runs untouched in place of the IR. Called once for each device. */
  readonly native?: Readonly<Record<string, () => NativeKernel>> | undefined;
  /**
   * The launch box's values on a target, such as `device.info`, tuned if they have been. With a `size` they are those
   * for a job of that size, which its launch must state too. Throws if the kernel has no launch box.
   */
  boxFor(target: Target, size?: number): Box<B>;
  /** The IR, whose buffer memories and argument words follow the order of `params`. Devices cache it. */
  translate(shape: KernelShape): IrKernel;
}

/** What every kernel declares, whatever its language. */
export interface KernelSignature<P extends Params, B> {
  /** For messages and profiles. */
  readonly name: string;
  readonly params: P;
  /** Fixes the group size. A kernel with a launch box gets it from `nt` instead. */
  readonly groupSize?: Extent | undefined;
  readonly launchBox?: LaunchBox<B> | undefined;
  /** Its groups may wait on one another, as in a look-back scan. A job then stops it only between groups. */
  readonly groupsWait?: boolean | undefined;
}

/** Whether it is a kernel, of any front end. */
export function isKernel(value: unknown): value is Kernel {
  const { name, params, translate, boxFor } = Object(value) as Partial<Kernel>;
  return (
    typeof name === 'string' && isRecord(params) && typeof translate === 'function' && typeof boxFor === 'function'
  );
}

export const GROUP_SIZE_FORM = 'an integer of 1 or more, or up to three as [x, y, z]';

/** Writes an extent's three axes `into` an array, or returns false if it is malformed or an axis is under `least`. */
export function readExtent(extent: unknown, least: number, into: number[]): boolean {
  const isList = Array.isArray(extent);
  if (isList && extent.length > 3) return false;
  const x = isList ? extent[0] : extent;
  const y = isList && extent.length > 1 ? extent[1] : 1;
  const z = isList && extent.length > 2 ? extent[2] : 1;
  if (!isCount(x) || !isCount(y) || !isCount(z) || x < least || y < least || z < least) return false;
  into[0] = x;
  into[1] = y;
  into[2] = z;
  return true;
}

function checkParams(kernel: string, params: unknown): void {
  const fix = 'Use a type such as f32 for a value, and input(f32), output(f32) or inout(f32) for a buffer.';
  if (!isRecord(params)) throw new KernelError(kernel, `\`params\` is ${describe(params)}, not an object`, { fix });
  for (const [name, param] of Object.entries(params)) {
    const isBuffer = isRecord(param) && param.kind === 'buffer';
    const type = isBuffer ? param.type : param;
    if (isDataType(type)) continue;
    const cause = `parameter \`${name}\` is ${isBuffer ? 'a buffer of ' : ''}${describe(type)}, which is not a type`;
    throw new KernelError(kernel, cause, { fix });
  }
}

export function shapeOf(target: Target, size: Dim3, box: Box | undefined, absent: readonly string[]): KernelShape {
  const groupSize: Dim3 = [...size];
  const subgroupSize = subgroupSizeFor(target.features, groupSize);
  return { groupSize, subgroupSize, occupancy: box?.occ ?? 0, features: target.features, box: { ...box }, absent };
}

/** The shape's `fixed`, from arguments that have been checked. */
export const fixedValuesOf = (kernel: Kernel, args: object): Record<string, number> =>
  Object.fromEntries((kernel.fixedParams ?? []).map((name) => [name, (args as Record<string, number>)[name]!]));

/** By `boxFor`, so that a copy of a kernel shares its tunings unless it brings a `boxFor` of its own. */
const choosers = new WeakMap<Kernel['boxFor'], (target: Target) => BoxChoice>();

/** For a kernel with a launch box. */
export const boxChoiceOf = (kernel: Kernel, target: Target): BoxChoice =>
  choosers.get(kernel.boxFor)?.(target) ?? new BoxChoice(kernel.name, kernel.boxFor(target), target);

export type KernelSource<P extends Params, B> = KernelSignature<P, B> &
  Pick<Kernel, 'translate' | 'fixedParams' | 'native'>;

/** For IR that Lockstep builds itself. */
export function makeKernel<P extends Params, B = unknown>(definition: KernelSource<P, B>): Kernel<P, B> {
  const { name, params, launchBox, groupsWait, translate } = definition;
  if (typeof name !== 'string' || name === '') {
    throw new ArgumentError(`a kernel's \`name\` must be a non-empty string, not ${describe(name)}`);
  }
  checkParams(name, params);
  if (groupsWait !== undefined && typeof groupsWait !== 'boolean') {
    throw new KernelError(name, `\`groupsWait\` is ${describe(groupsWait)}`, { fix: 'Give true or false.' });
  }

  let groupSize: [number, number, number] | undefined;
  if (definition.groupSize !== undefined) {
    groupSize = [1, 1, 1];
    if (!readExtent(definition.groupSize, 1, groupSize)) {
      throw new KernelError(name, `\`groupSize\` is ${describe(definition.groupSize)}`, {
        fix: `Give ${GROUP_SIZE_FORM}.`,
      });
    }
    if (launchBox !== undefined) {
      throw new KernelError(name, 'it has both a `groupSize` and a launch box', {
        fix: "Remove `groupSize`: the box's `nt` is the group size.",
      });
    }
  }
  if (launchBox !== undefined && typeof launchBox !== 'function') checkLaunchBoxTable(name, launchBox);

  const choices = new WeakMap<Target, BoxChoice>();
  function choiceOn(target: Target): BoxChoice {
    const known = choices.get(target);
    if (known) return known;
    if (!launchBox) throw new ArgumentError(`${inKernel(name)}: boxFor() needs the kernel to have a launch box`);
    if (typeof target?.backend !== 'string') {
      throw new ArgumentError(
        `${inKernel(name)}: boxFor() takes a target, such as device.info, not ${describe(target)}`,
      );
    }
    const choice = new BoxChoice(name, resolveLaunchBox(name, launchBox, target), target, (box) =>
      translate(shapeOf(target, [box.nt, 1, 1], box, [])),
    );
    choices.set(target, choice);
    return choice;
  }
  function boxFor(target: Target, size?: number): Box<B> {
    if (size !== undefined && !isCount(size)) {
      throw new ArgumentError(`${inKernel(name)}: boxFor() takes a size of 0 or more, not ${describe(size)}`);
    }
    return choiceOn(target).forHost(size) as Box<B>;
  }
  choosers.set(boxFor, choiceOn);
  return Object.freeze({
    name,
    params: Object.freeze({ ...params }),
    groupSize,
    launchBox,
    groupsWait,
    fixedParams: definition.fixedParams,
    native: definition.native,
    boxFor,
    translate,
  });
}
