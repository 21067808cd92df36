/**
 * In a kernel with collectives, a thread that fails a check must go on so that the others do not wait for it for ever.
 * It goes on with zeros for what it could not load, or past a false assertion, and either could make a loop endless.
 * So the loops that they could affect look, now and then, at whether the launch has failed. The author of an
 * unchecked kernel vouches for its loops as for its indices.
 */
import type { Builder } from '../ir/builder.ts';
import type { IrKernel, Statement, Value } from '../ir/types.ts';
import { contains, rewrite } from '../ir/walk.ts';
import { findDependences, neededUniform, reach } from './dependences.ts';
import { broadcast, endThread, int, withPrologue } from './emit.ts';

const ITERATIONS_PER_LOOK = 1024;

export function watchLoops(kernel: IrKernel, hasFailed: (b: Builder) => Value): IrKernel {
  if (!kernel.checked) return kernel;
  const graph = findDependences(kernel);
  const asserts = contains(kernel.body, (s) => s.kind === 'check' && s.reason === 'assertion');
  const isSuspect = ({ kind }: Statement) =>
    kind === 'argument' || kind === 'builtin' ? asserts : kind !== 'op' && kind !== 'get' && kind !== 'call';
  const suspects = [...graph.values.values()].filter(({ statement }) => isSuspect(statement!));
  const affected = reach(suspects, 'users');
  if (![...graph.loops.values()].some((loop) => affected.has(loop))) return kernel;

  const uniform = neededUniform(graph);
  // A counter stays at its limit once the launch has failed, so the loops around an abandoned one end at once.
  const [counted, counters] = withPrologue(kernel, (b) => ({ group: b.declare(int(0)), thread: b.declare(int(0)) }));
  return rewrite(counted, (s, b) => {
    const loop = s.kind === 'loop' && graph.loops.get(s.label);
    if (!loop || !affected.has(loop)) return undefined;
    const together = uniform.has(loop);
    const counter = together ? counters.group : counters.thread;
    const look = b.collect(() => {
      b.if(b.op('le', int(ITERATIONS_PER_LOOK), b.get(counter)), () => {
        if (together) b.if(broadcast(b, hasFailed(b)), () => endThread(b));
        else b.if(hasFailed(b), () => b.break(s.label));
        b.set(counter, int(0));
      });
      b.set(counter, b.op('add', b.get(counter), int(1)));
    });
    b.emit({ ...s, body: [...look, ...s.body] });
    return [];
  });
}
