/** A backend with real memory whose kernels do nothing but fail on request, and kernels made for it. */
import { Builder, constant, LaunchHeader, layOutArguments, ReportLayout } from '@lockstep-gpu/compiler';
import { DriverError, defineKernel, openDevice, u32 } from '../src/index.ts';

/** The values of the `outcome` argument, which every mock kernel takes first. */
export const Outcome = { succeed: 0, report: 1, failLate: 2, throw: 3 };

export const TARGET = {
  backend: 'mock',
  vendor: 'acme',
  features: {
    f64: true,
    i64: true,
    narrowStorage: true,
    floatAtomicAdd: false,
    subgroupSize: 0,
    ieeeF32: true,
    zeroedSharedMemory: true,
    calls: true,
    nativeOps: [],
  },
  limits: {
    maxBufferBytes: 1 << 20,
    maxBuffers: 4,
    maxGroupThreads: 1024,
    maxGroupSize: [1024, 1024, 64],
    maxGroupCount: [65535, 65535, 65535],
    maxSharedBytes: 16384,
    maxLocalBytes: 8192,
  },
};

const bytesOf = ({ allocation, byteOffset, byteLength }) => {
  if (allocation.freed || byteLength === 0 || byteOffset + byteLength > allocation.bytes.length) {
    throw new Error('core broke the backend contract');
  }
  return allocation.bytes.subarray(byteOffset, byteOffset + byteLength);
};

class MockDevice {
  live = 0;
  compiled = [];
  launches = [];
  downloads = [];
  clears = 0;
  closed = false;
  /** By method name, an error for its next call to throw, or to report later. */
  throwNext = {};
  failNext = {};
  concurrency = { signal() {}, wait() {} };
  #failures = [];
  #turns = 0;
  #finished = Promise.resolve();

  #command(name, ticket, run) {
    const [thrown, error] = [this.throwNext[name], this.failNext[name]];
    this.throwNext[name] = this.failNext[name] = undefined;
    if (thrown) throw thrown;
    if (error) this.#failures.push({ ticket, error });
    else return run();
  }

  allocate(byteLength) {
    return this.#command('allocate', -1, () => {
      this.live++;
      return { bytes: new Uint8Array(byteLength).fill(0xcd), freed: false };
    });
  }
  free(allocation) {
    this.live--;
    allocation.freed = true;
  }
  write(target, bytes, ticket) {
    this.#command('write', ticket, () => bytesOf(target).set(bytes));
  }
  read(source, into, ticket) {
    this.downloads.push(source.byteLength);
    this.#command('read', ticket, () => into.set(bytesOf(source)));
  }
  copy(target, source, ticket) {
    // Forwards byte by byte, so that an overlap shows.
    const [to, from] = [bytesOf(target), bytesOf(source)];
    this.#command('copy', ticket, () => {
      for (const i of from.keys()) to[i] = from[i];
    });
  }
  clear(target, ticket) {
    this.clears++;
    this.#command('clear', ticket, () => bytesOf(target).fill(0));
  }
  compile(kernel) {
    return this.#command('compile', -1, () => this.compiled[this.compiled.push(kernel) - 1]);
  }
  launch(program, buffers, words, groups, ticket) {
    if (this.launches.length < 100) {
      this.launches.push({ program, buffers: [...buffers], words: words.slice(), groups: [...groups] });
    }
    buffers.forEach(bytesOf);
    const outcome = program.name === 'fill' ? Outcome.succeed : words[LaunchHeader.words];
    if (outcome === Outcome.throw) throw new DriverError('refused');
    if (outcome === Outcome.failLate) this.#failures.push({ ticket, error: new DriverError('faulted') });
    if (outcome === Outcome.report) {
      const report = new Uint32Array(buffers.at(-1).allocation.bytes.buffer);
      report[words[LaunchHeader.reportSlot] * ReportLayout.slotWords] = 1;
    }
  }
  async finish() {
    const failures = this.#command('finish', -1, () => this.#failures.splice(0));
    if (this.#turns) this.#finished = this.#finished.then(() => this.#idle(this.#turns));
    if (this.#turns) await this.#finished;
    return failures;
  }
  async #idle(turns) {
    for (let i = 0; i < turns; i++) await undefined;
  }
  /** Commands still run at once, but each queue takes its own time to say so. */
  createQueue(priority) {
    const queue = Object.assign(new MockDevice(), { throwNext: this.throwNext, failNext: this.failNext });
    queue.#turns = priority === 'high' ? 1 : 20;
    return queue;
  }
  async close() {
    this.closed = true;
  }
}

export function mockBackend(name = 'mock', deviceNames = ['Mock One']) {
  const backend = {
    name,
    driver: undefined,
    devices: async () => deviceNames.map((name, index) => ({ ...TARGET, index, name, type: 'other', driver: 'none' })),
    open: async () => (backend.driver = new MockDevice()),
    offlineTarget: () => TARGET,
    emit: (kernel) => `group of ${kernel.groupSize}`,
  };
  return backend;
}

export async function openMock() {
  const backend = mockBackend();
  return { device: await openDevice(backend), driver: backend.driver };
}

/** A kernel that loads from its inputs and inouts, and stores the sum to its outputs and inouts. */
export function mockKernel(ownParams = {}, { canFail = true, lanes = 1, extend = () => [], ...signature } = {}) {
  const params = { outcome: u32, ...ownParams };
  const { firstWord, words } = layOutArguments(params);
  const translate = ({ groupSize, subgroupSize, occupancy, absent }) => {
    const buffers = Object.entries(params).filter(([name, { kind }]) => kind === 'buffer' && !absent.includes(name));
    const builder = new Builder(buffers.length);
    const outcome = builder.argument(LaunchHeader.words, 'u32');
    if (canFail) {
      const condition = builder.op('ne', outcome, constant('u32', Outcome.report));
      builder.emit({ kind: 'check', reason: 'bounds', condition, message: { parts: ['told to fail'], values: [] } });
    }
    const index = firstWord.has('at') ? builder.argument(firstWord.get('at'), 'i32') : constant('i32', 0);
    let sum = outcome;
    const memories = buffers.map(([name, { access, type }], id) => {
      const address = { memory: id, index, stride: 4, offset: 0 };
      if (access !== 'output') sum = builder.op('add', sum, builder.load(address, 'u32', lanes)[0]);
      if (access !== 'input') builder.store(address, 'u32', [sum]);
      const facts = { writable: access !== 'input', lengthWord: firstWord.get(name), align: type.align };
      return { id, name, space: 'buffer', elementSize: type.size, ...facts };
    });
    memories.push(...extend(builder));
    const { body, nextId } = builder;
    const shape = { groupSize, subgroupSize, occupancy, checked: false, argumentWords: words };
    return { name: 'mock', ...shape, memories, functions: [], body, sources: [], nextId };
  };
  return defineKernel({ name: 'mock', params, translate, ...signature });
}
