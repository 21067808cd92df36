/** Decides which background job may use a piece of hardware. Urgent work never asks: it only says that it is there. */
import type { DeviceInfo } from '@lockstep-gpu/core';

/** Behind urgent work, background jobs get one short slice after each such wait: a fiftieth of the time. */
const PATIENCE_MILLISECONDS = 200;
export const RELIEF_MILLISECONDS = 4;

export interface Grant {
  /** Urgent work is going on, so this is for one slice of `RELIEF_MILLISECONDS`, which nothing cuts short. */
  readonly isRelief: boolean;
  /** Whether another job is waiting. */
  isContested(): boolean;
  release(): void;
}

interface Request {
  readonly preempt: () => void;
  readonly resolve: (grant: Grant | undefined) => void;
}

/** What other processes need to know of this one. */
export interface Demand {
  readonly urgent: boolean;
  readonly background: boolean;
}

export class Arbiter {
  /** Called when `demand` may have changed. */
  onDemand: (() => void) | undefined;
  readonly #waiting = new Set<Request>();
  #holder: { readonly request: Request; readonly isRelief: boolean } | undefined;
  #urgent = 0;
  #isUrgentElsewhere = false;
  #backgroundProcesses = 1;
  #reliefTimer: ReturnType<typeof setTimeout> | undefined;

  get demand(): Demand {
    return { urgent: this.#urgent > 0, background: this.#waiting.size > 0 || this.#holder !== undefined };
  }

  /** Holds background jobs back until the function that it returns is called. */
  beginUrgent(): () => void {
    this.#urgent++;
    this.#update();
    return () => {
      this.#urgent--;
      this.#update();
    };
  }

  /** Processes share the relief, so each waits as many times longer as there are of them. */
  hearOfOthers(isUrgent: boolean, backgroundProcesses: number): void {
    this.#isUrgentElsewhere = isUrgent;
    this.#backgroundProcesses = Math.max(backgroundProcesses, 1);
    this.#update();
  }

  /** Grants go round in order. `withdraw` ends the wait, with undefined. */
  request(preempt: () => void): { granted: Promise<Grant | undefined>; withdraw(): void } {
    let request!: Request;
    const granted = new Promise<Grant | undefined>((resolve) => {
      request = { preempt, resolve };
    });
    this.#waiting.add(request);
    this.#update();
    const withdraw = () => {
      if (!this.#waiting.delete(request)) return;
      request.resolve(undefined);
      this.#update();
    };
    return { granted, withdraw };
  }

  #update(): void {
    const isUrgent = this.#urgent > 0 || this.#isUrgentElsewhere;
    if (this.#holder) {
      if (isUrgent && !this.#holder.isRelief) this.#holder.request.preempt();
    } else if (isUrgent && this.#waiting.size > 0) {
      this.#reliefTimer ??= setTimeout(() => this.#grant(true), PATIENCE_MILLISECONDS * this.#backgroundProcesses);
    } else this.#grant(false);
    this.onDemand?.();
  }

  #grant(isRelief: boolean): void {
    clearTimeout(this.#reliefTimer);
    this.#reliefTimer = undefined;
    const [request] = this.#waiting;
    if (!request) return;
    this.#waiting.delete(request);
    this.#holder = { request, isRelief };
    const release = () => {
      this.#holder = undefined;
      // After the job has had the chance to ask again, so that other processes hear of no gap.
      queueMicrotask(() => this.#update());
    };
    request.resolve({ isRelief, isContested: () => this.#waiting.size > 0, release });
  }
}

const arbiters = new Map<string, Arbiter>();

/** The same for one GPU through any backend, provided that they list GPUs in one order. */
export const hardwareOf = ({ type, vendor, backend, index }: DeviceInfo): string =>
  `${type === 'gpu' ? vendor : backend}:${index}`;

export const arbiterOf = (hardware: string): Arbiter =>
  arbiters.get(hardware) ?? arbiters.set(hardware, new Arbiter()).get(hardware)!;
