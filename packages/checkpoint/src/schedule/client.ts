/** Connects an arbiter to `lockstep schedule`, if that runs. Nothing ever waits for it. */
import type { Socket } from 'node:net';
import { nodeModule } from '../node.ts';
import { type Arbiter, arbiterOf } from './arbiter.ts';
import { checkPrivate, LAPSE_MILLISECONDS, RENEWAL_MILLISECONDS, receive, schedulerPath, send } from './socket.ts';

const RETRY_MILLISECONDS = 1000;
const MOST_PROCESSES = 1024;

class Client {
  readonly #hardware: string;
  readonly #arbiter: Arbiter;
  #socket: Socket | undefined;
  #triedAt = Number.NEGATIVE_INFINITY;
  #lastSent = '';
  #renewal: NodeJS.Timeout | undefined;

  constructor(hardware: string) {
    this.#hardware = hardware;
    this.#arbiter = arbiterOf(hardware);
    this.#arbiter.onDemand = () => this.#report(false);
    this.#connect();
  }

  #report(isRenewal: boolean): void {
    const { demand } = this.#arbiter;
    const isBusy = demand.urgent || demand.background;
    if (isBusy) this.#renewal ??= setInterval(() => this.#report(true), RENEWAL_MILLISECONDS).unref();
    else if (isRenewal) {
      clearInterval(this.#renewal);
      this.#renewal = undefined;
    }

    if (!this.#socket && isBusy) this.#connect();
    if (!this.#socket || this.#socket.writableNeedDrain) return;
    const text = JSON.stringify(demand);
    if (text === this.#lastSent && !isRenewal) return;
    this.#lastSent = text;
    send(this.#socket, { hardware: this.#hardware, ...demand });
  }

  #connect(): void {
    if (performance.now() - this.#triedAt < RETRY_MILLISECONDS) return;
    this.#triedAt = performance.now();
    const path = schedulerPath();
    try {
      checkPrivate(path);
    } catch {
      return;
    }
    const socket = nodeModule('net')!.connect(path).unref();
    const forget = () => this.#arbiter.hearOfOthers(false, 1);
    const lapse = setTimeout(forget, LAPSE_MILLISECONDS).unref();
    this.#socket = socket;
    this.#lastSent = '';
    receive(socket, ({ urgent, backgroundProcesses }) => {
      lapse.refresh();
      this.#arbiter.hearOfOthers(urgent === true, Math.min(Number(backgroundProcesses) || 1, MOST_PROCESSES));
    });
    socket.on('close', () => {
      this.#socket = undefined;
      clearTimeout(lapse);
      forget();
    });
  }
}

const clients = new Map<string, Client>();

/** The hardware's arbiter, in touch with other processes where there are Unix sockets. */
export function sharedArbiterOf(hardware: string): Arbiter {
  if (nodeModule('net') && process.platform !== 'win32' && !clients.has(hardware))
    clients.set(hardware, new Client(hardware));
  return arbiterOf(hardware);
}
