/** Takes the editor's text through checking, printing and rendering. */
import { problemOf } from '../problem.ts';
import type { Inspector } from '../workers/inspector.ts';
import type { Script } from '../workers/script.ts';
import { byId } from './dom.ts';
import type { Editor } from './editor.ts';
import { showListings } from './listings.ts';
import { RenderPanel } from './render-panel.ts';
import { Supervised } from './supervised.ts';

const LOAD_SECONDS = 5;
const PRINT_SECONDS = 60;

export class Session {
  readonly #editor: Editor;
  readonly #inspector = new Supervised<Inspector>('inspector.js');
  readonly #panel = new RenderPanel();
  readonly #hasWebGpu: Promise<boolean>;
  /** Counts requests, so that the answer to one that has been overtaken is dropped. */
  #version = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(editor: Editor) {
    this.#editor = editor;
    this.#hasWebGpu = this.#findDevice();
  }

  /** Checks the text and renders it. Unless `isAsked`, a long render that is under way is left alone. */
  async update(isAsked: boolean): Promise<void> {
    const version = ++this.#version;
    const { text } = this.#editor;
    const isCurrent = () => version === this.#version && text === this.#editor.text;
    byId('check-status').textContent = 'Checking…';
    const checked = this.#queue.then(() => (isCurrent() ? this.#check(text, isCurrent) : undefined));
    this.#queue = checked;
    const script = await checked;
    if (!script || !(await this.#hasWebGpu) || !isCurrent()) return;
    if (!isAsked && this.#panel.isWorthKeeping) {
      byId('check-status').textContent = 'No problems. Run replaces the render that is under way.';
      return;
    }
    const problem = await this.#panel.render(script);
    if (!problem) return;
    // A place in a text that has since been edited would point at the wrong thing.
    this.#editor.show(text === this.#editor.text ? problem : { ...problem, location: undefined });
    byId('check-status').textContent = 'The render failed';
  }

  /** Drops whatever is under way, for a text that must not be run yet. */
  hold(): void {
    this.#version++;
    void this.#panel.stop();
    showListings(undefined);
    byId('check-status').textContent = 'Not checked yet';
  }

  async #check(text: string, isCurrent: () => boolean): Promise<Script | undefined> {
    const inspector = this.#inspector;
    try {
      await inspector.ensureReady();
      const endless = `your code was still running after ${LOAD_SECONDS} s, and was stopped. Look for an endless loop.`;
      const script = await inspector.callWithin(LOAD_SECONDS, endless, (api) => api.load(text));
      const slow = `the kernel was still compiling after ${PRINT_SECONDS} s, and was stopped. Unroll less.`;
      const listings = await inspector.callWithin(PRINT_SECONDS, slow, (api) => api.print());
      if (!isCurrent()) return undefined;
      showListings(listings);
      this.#editor.show(undefined);
      byId('check-status').textContent = 'No problems';
      return script;
    } catch (error) {
      if (!isCurrent()) return undefined;
      showListings(undefined);
      this.#editor.show(problemOf(error));
      byId('check-status').textContent = 'Does not compile';
      return undefined;
    }
  }

  async #findDevice(): Promise<boolean> {
    try {
      byId('device').textContent = `WebGPU: ${await this.#panel.deviceName}`;
      document.body.dataset.gpu = 'present';
      return true;
    } catch (error) {
      byId('device').textContent = 'No WebGPU';
      document.body.dataset.gpu = 'absent';
      for (const reason of document.querySelectorAll('.no-gpu .reason')) reason.textContent = problemOf(error).message;
      return false;
    }
  }
}
