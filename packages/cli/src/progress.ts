import { Presets, SingleBar } from 'cli-progress';
import { cleanUpOnExit, print } from './terminal.ts';

/** A bar on standard error, if that is a terminal. */
export class Progress {
  readonly #bar = new SingleBar(
    { format: '{bar} {percentage}%  {text}', barsize: 20, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  #state: Parameters<SingleBar['start']>;

  constructor(text: string) {
    this.#state = [1, 0, { text }];
    this.#bar.start(...this.#state);
    cleanUpOnExit(() => this.stop());
  }

  update(done: number, total: number, text: string): void {
    this.#state = [total, done, { text }];
    this.#bar.setTotal(total);
    this.#bar.update(done, { text });
  }

  /** Prints to standard output, above the bar. */
  print(text: string): void {
    this.stop();
    print(text);
    this.#bar.start(...this.#state);
  }

  stop(): void {
    this.#bar.stop();
  }
}
