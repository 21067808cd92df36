/** Work that yields every so often, at points where the event loop may have a turn. */
export type Task = Generator<void, void, void>;

const SLICE_MILLISECONDS = 4;

/** Browsers delay nested timers by 4 ms, and messages not at all. */
function afterOtherEvents(callback: () => void): void {
  if (typeof setImmediate === 'function') {
    setImmediate(callback);
    return;
  }
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    port1.close();
    callback();
  };
  port2.postMessage(undefined);
}

interface Link {
  /** Does a little of the work, and returns whether that was the last of it. */
  readonly step: () => boolean;
  /** The step waits for this. */
  after?: Promise<void> | undefined;
  next?: Link;
}

/** Runs tasks in order, in short slices of the calling thread's time. While it is empty it holds nothing open. */
export class Queue {
  #first: Link | undefined;
  #last: Link | undefined;
  #isScheduled = false;

  get idle(): boolean {
    return !this.#first;
  }

  add(task: Task, onError: (error: unknown) => void): void {
    this.#append(() => {
      try {
        return task.next().done === true;
      } catch (error) {
        onError(error);
        return true;
      }
    });
  }

  /** Calls back once every task added so far has ended. */
  whenDone(callback: () => void): void {
    this.#append(() => {
      callback();
      return true;
    });
  }

  /** Holds back the tasks that are added later. */
  waitFor(after: Promise<void>): void {
    this.#append(() => true, after);
  }

  /** Runs every task now. Not for a queue that waits for another. */
  drain(): void {
    while (this.#first) if (this.#first.step()) this.#first = this.#first.next;
  }

  #append(step: Link['step'], after?: Promise<void>): void {
    const link = { step, after };
    if (this.#first) this.#last!.next = link;
    else this.#first = link;
    this.#last = link;
    if (!this.#isScheduled) afterOtherEvents(this.#runSlice);
    this.#isScheduled = true;
  }

  readonly #runSlice = (): void => {
    const deadline = performance.now() + SLICE_MILLISECONDS;
    while (this.#first && performance.now() < deadline) {
      const { after } = this.#first;
      this.#first.after = undefined;
      if (after) return void after.then(this.#runSlice);
      if (this.#first.step()) this.#first = this.#first.next;
    }
    this.#isScheduled = !this.idle;
    if (this.#first) afterOtherEvents(this.#runSlice);
    else this.#last = undefined;
  };
}
