/** The picture, and the controls of its render. */
import { proxy } from 'comlink';
import { type Problem, problemOf } from '../problem.ts';
import type { Renderer, Update } from '../workers/renderer.ts';
import type { Script } from '../workers/script.ts';
import { byId, copyOnClick, download } from './dom.ts';
import { Supervised } from './supervised.ts';

/** After this long a render is worth keeping, so an edit no longer replaces it. */
const LONG_MILLISECONDS = 3000;

type State = 'idle' | 'starting' | 'running' | 'paused' | 'done' | 'stopped' | 'failed';

export class RenderPanel {
  readonly #worker = new Supervised<Renderer>('renderer.js');
  readonly #canvas = byId<HTMLCanvasElement>('canvas');
  /** Rejects with the reason if there is no WebGPU. */
  readonly deviceName = this.#worker.call((api) => api.deviceName());
  #state: State = 'idle';
  #progress = 0;
  /** Identifies the render on show; what an earlier one still reports is ignored. */
  #current: object | undefined;
  /** The time spent compiling and running before `#since`. */
  #spent = 0;
  #since = 0;

  constructor() {
    const onClick = (id: string, action: () => Promise<void>) =>
      byId(id).addEventListener('click', () =>
        action().catch((error) => {
          byId('render-status').textContent = problemOf(error).message;
        }),
      );
    onClick('pause', () => (this.#state === 'paused' ? this.#resume() : this.#pause()));
    onClick('stop', () => this.stop());
    onClick('snapshot', async () => {
      const bytes = await this.#worker.call((api) => api.snapshot());
      if (bytes) download('render.snapshot', new Blob([bytes]));
    });
    onClick('save-picture', async () => this.#canvas.toBlob((png) => download('render.png', png!)));
    copyOnClick(byId('copy-command'), () => byId('command').textContent);
    this.#enter('idle');
  }

  get isWorthKeeping(): boolean {
    return this.#state === 'paused' || (this.#state === 'running' && this.#elapsed > LONG_MILLISECONDS);
  }

  /** Replaces the render on show. Resolves when it is over, with what went wrong, if anything. */
  async render(script: Script): Promise<Problem | undefined> {
    const run = {};
    this.#current = run;
    this.#progress = 0;
    this.#enter('starting');
    const onUpdate = proxy((update: Update) => this.#current === run && this.#draw(update));
    let problem: Problem | undefined;
    try {
      await this.#worker.ensureReady();
      if (this.#current === run) await this.#worker.call((api) => api.render(script, onUpdate));
    } catch (error) {
      problem = problemOf(error);
    }
    if (this.#current !== run) return undefined;
    this.#current = undefined;
    this.#enter(problem ? 'failed' : 'done');
    return problem;
  }

  async stop(): Promise<void> {
    if (!this.#current) return;
    this.#current = undefined;
    this.#enter('stopped');
    await this.#worker.ensureReady();
    if (!this.#current) await this.#worker.call((api) => api.stop());
  }

  async #pause(): Promise<void> {
    const run = this.#current;
    const isPaused = await this.#worker.call((api) => api.pause());
    if (isPaused && this.#current === run) this.#enter('paused');
  }

  async #resume(): Promise<void> {
    this.#enter('running');
    await this.#worker.call((api) => api.resume());
  }

  get #elapsed(): number {
    const isBusy = this.#state === 'starting' || this.#state === 'running';
    return this.#spent + (isBusy ? performance.now() - this.#since : 0);
  }

  #draw({ size, rgba, progress, log }: Update): void {
    // The first frame of a quick render is blank, and would make the picture flicker at every edit.
    const isBlank = this.#state === 'starting' && progress === 0;
    if (!isBlank) {
      Object.assign(this.#canvas, { width: size.x, height: size.y });
      this.#canvas.getContext('2d')!.putImageData(new ImageData(new Uint8ClampedArray(rgba), size.x), 0, 0);
      byId('size').textContent = `${size.x} × ${size.y}`;
    }
    byId('log').textContent = log.join('\n');
    this.#progress = progress;
    this.#enter(this.#state === 'starting' ? 'running' : this.#state);
  }

  #enter(state: State): void {
    this.#spent = state === 'starting' ? 0 : this.#elapsed;
    this.#since = performance.now();
    this.#state = state;

    const percent = `${(Math.floor(1000 * this.#progress) / 10).toFixed(1)}%`;
    const time = `${(this.#spent / 1000).toFixed(this.#spent < 1000 ? 2 : 1)} s`;
    byId('render-status').textContent = {
      idle: 'Not run yet',
      starting: 'Compiling…',
      running: `Rendering, ${percent} after ${time}`,
      paused: `Paused at ${percent}`,
      done: `Finished in ${time}`,
      stopped: `Stopped at ${percent}`,
      failed: 'Failed',
    }[state];
    byId('picture').dataset.state = state;
    byId<HTMLProgressElement>('render-progress').value = this.#current ? this.#progress : 0;
    byId('pause').textContent = state === 'paused' ? 'Continue' : 'Pause';
    byId<HTMLButtonElement>('pause').disabled = state !== 'running' && state !== 'paused';
    byId<HTMLButtonElement>('stop').disabled = !this.#current;
    byId<HTMLButtonElement>('save-picture').disabled = !byId('size').textContent;
    byId('handover').hidden = state !== 'paused';
  }
}
