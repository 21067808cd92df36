/** The editor of the visitor's kernel, and the problem shown under it. */
import { javascript } from '@codemirror/lang-javascript';
import { syntaxHighlighting } from '@codemirror/language';
import { lintGutter, setDiagnostics } from '@codemirror/lint';
import { EditorState, type Extension, Prec } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import type { SourceLocation } from '@lockstep-gpu/core';
import { basicSetup } from 'codemirror';
import type { Problem } from '../problem.ts';
import { byId, create } from './dom.ts';
import { highlighter } from './highlighter.ts';

const MAX_DETAIL_LINES = 100;

const withCodeSpans = (text: string) => text.split('`').map((part, i) => (i % 2 ? create('code', '', part) : part));

/** Quoted source keeps its carets in line, and advice wraps. */
function detailOf(line: string): HTMLElement[] {
  if (/^ +at \S+:\d+:\d+$/.test(line)) return [];
  return [/^ +\d* \| /.test(line) ? create('pre', '', line.slice(2)) : create('p', '', ...withCodeSpans(line))];
}

export class Editor {
  readonly #view = new EditorView({ parent: byId('editor') });
  readonly #extensions: Extension;
  #location: SourceLocation | undefined;

  constructor(listeners: { onEdit(): void; onRun(): void }) {
    const run = () => {
      listeners.onRun();
      return true;
    };
    this.#extensions = [
      Prec.highest(keymap.of([{ key: 'Mod-Enter', run }])),
      basicSetup,
      javascript({ typescript: true }),
      syntaxHighlighting(highlighter),
      lintGutter(),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Kernel source' }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && listeners.onEdit()),
    ];
    byId('problem-place').addEventListener('click', () => {
      this.#view.dispatch({ selection: { anchor: this.#rangeOf(this.#location!).from }, scrollIntoView: true });
      this.#view.focus();
    });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Starts on another text, with no history. */
  open(doc: string): void {
    this.#view.setState(EditorState.create({ doc: doc.replace(/^\uFEFF/, ''), extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTo(0, 0);
    this.show(undefined);
  }

  /** An edit like any other, which can be undone. */
  replace(insert: string): void {
    this.#view.dispatch({ changes: { from: 0, to: this.#view.state.doc.length, insert } });
  }

  show(problem: Problem | undefined): void {
    const location = problem?.location;
    const [summary = '', ...details] = problem?.message.split('\n') ?? [];
    this.#location = location;
    byId('problem').hidden = !problem;
    byId('problem-name').textContent = problem?.name ?? '';
    byId('problem-summary').replaceChildren(...withCodeSpans(summary));
    byId('problem-details').replaceChildren(...details.slice(0, MAX_DETAIL_LINES).flatMap(detailOf));
    byId('problem-place').textContent = location ? `Line ${location.line}, column ${location.column}` : '';
    const diagnostics = location ? [{ ...this.#rangeOf(location), severity: 'error', message: summary } as const] : [];
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  #rangeOf({ line, column, length }: SourceLocation): { from: number; to: number } {
    const { state } = this.#view;
    const row = state.doc.line(Math.min(line, state.doc.lines));
    const from = Math.min(row.from + column - 1, row.to);
    return { from, to: length > 0 ? Math.min(from + length, state.doc.length) : (state.wordAt(from)?.to ?? from) };
  }
}
