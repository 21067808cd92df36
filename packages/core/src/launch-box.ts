/** Launch boxes: a kernel's compile-time tuning values, chosen by backend, vendor and architecture. */
import { KernelError } from '@lockstep-gpu/compiler';
import type { Target } from './backend.ts';
import { describe, isCount, isRecord } from './describe.ts';

/** The values of a launch box that the runtime reads. */
export interface StandardBox {
  /** Threads per group. */
  readonly nt: number;
  /** Items per thread; 1 by default. */
  readonly vt: number;
  /** Items that a thread may load without a bounds test; `vt` by default. */
  readonly vt0: number;
  /** The least number of groups that should fit on one multiprocessor; 0, the default, leaves it to the driver. */
  readonly occ: number;
}

/** The `default` entry: `nt`, and any values of the kernel's own. */
export type BoxDefaults = Pick<StandardBox, 'nt'> & Partial<StandardBox>;

type Widen<T> = T extends boolean ? boolean : T;

/** The values of a box on one target. */
export type Box<B = unknown> = StandardBox & { readonly [K in Exclude<keyof B, keyof StandardBox>]: Widen<B[K]> };

/** Tuning values: `default`, and what a backend, a vendor or an architecture changes. */
export type LaunchBoxTable<B = BoxDefaults> = { readonly default: B } & {
  readonly [key: string]: NoInfer<Partial<Box<B>>>;
};

/** A kernel's tuning values for each kind of device, or a function that gives them for a target. */
export type LaunchBox<B = BoxDefaults> = LaunchBoxTable<B> | ((target: Target) => LaunchBoxTable<B>);

const LEAST = { nt: 1, vt: 1, vt0: 0, occ: 0 };
const BACKENDS = ['cuda', 'opencl', 'webgpu', 'cpu'];
const VENDORS = ['nvidia', 'amd', 'intel', 'apple'];

const smVersion = (name = ''): number | undefined => Number(/^sm_(\d+)/.exec(name)?.[1]) || undefined;

/** Any backend or vendor may be named, as third parties bring their own, so only the form of a key can be checked. */
function isWellFormed(key: string): boolean {
  const parts = key.split(':');
  const isName = (part: string) => (/^sm[-_\d]/.test(part) ? /^sm_[1-9]\d+$/ : /^[a-z][a-z\d_.-]*$/).test(part);
  if (parts.length > 2 || !parts.every(isName)) return false;
  const [backend, hardware] = parts as [string, string?];
  if (hardware === undefined) return true;
  return (
    !parts.includes('default') && !smVersion(backend) && !VENDORS.includes(backend) && !BACKENDS.includes(hardware)
  );
}

/** Checks every entry, so that a mistake shows on all machines and not only on those it applies to. */
export function checkLaunchBoxTable(kernel: string, table: unknown): void {
  const refuse = (cause: string, fix: string) => new KernelError(kernel, cause, { fix });
  if (!isRecord(table) || !isRecord(table.default) || table.default.nt === undefined) {
    throw refuse('its launch box has no `default` entry with `nt`', 'Write launchBox: { default: { nt: 256 } }.');
  }
  const defaults = table.default;
  for (const [key, entry] of Object.entries(table)) {
    const where = `launch box entry ${JSON.stringify(key)}`;
    if (!isWellFormed(key)) {
      throw refuse(
        `${where} has a malformed key`,
        "Name a backend (webgpu), a vendor (nvidia) or an architecture (sm_90), or put a backend first: 'opencl:sm_90'.",
      );
    }
    if (!isRecord(entry))
      throw refuse(`${where} is ${describe(entry)}`, 'Write an object, such as { nt: 128, vt: 7 }.');
    for (const [name, value] of Object.entries(entry)) {
      const cause = `${where} sets \`${name}\` to ${describe(value)}`;
      if (Object.hasOwn(LEAST, name)) {
        const least = LEAST[name as keyof StandardBox];
        if (!isCount(value) || value < least) throw refuse(cause, `Give an integer of ${least} or more.`);
      } else if (!Object.hasOwn(defaults, name)) {
        throw refuse(
          `${where} sets \`${name}\`, which \`default\` lacks`,
          `Give \`${name}\` a default, or fix its name.`,
        );
      } else if (value === undefined || Number.isNaN(value)) {
        throw refuse(cause, 'Give it a value, or leave it out.');
      } else if (typeof value !== typeof defaults[name]) {
        throw refuse(cause, `Give a ${typeof defaults[name]}, as \`default\` does.`);
      }
    }
  }
}

/** The key of the target's architecture: on NVIDIA, the newest listed one that is not newer than the device. */
function architectureKey(
  keys: readonly string[],
  prefix: string,
  architecture: string | undefined,
): string | undefined {
  const version = smVersion(architecture);
  if (!version) return architecture && prefix + architecture;
  const listed = keys.filter((key) => key.startsWith(prefix)).map((key) => smVersion(key.slice(prefix.length)) ?? 0);
  return `${prefix}sm_${Math.max(0, ...listed.filter((candidate) => candidate <= version))}`;
}

export function resolveLaunchBox<B>(kernel: string, launchBox: LaunchBox<B>, target: Target): Box<B> {
  const table = typeof launchBox === 'function' ? launchBox(target) : launchBox;
  checkLaunchBoxTable(kernel, table);
  const { backend, vendor, architecture } = target;
  const entries = new Map<string | undefined, unknown>(Object.entries(table));
  const keys = Object.keys(table);
  const weakestFirst = [
    'default',
    backend,
    vendor,
    architectureKey(keys, '', architecture),
    `${backend}:${vendor}`,
    architectureKey(keys, `${backend}:`, architecture),
  ];
  const merged = Object.assign({ vt: 1, occ: 0 }, ...weakestFirst.map((key) => entries.get(key)));
  return Object.freeze({ vt0: merged.vt, ...merged });
}
