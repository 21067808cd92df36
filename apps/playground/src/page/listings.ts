/** Read-only views of the generated code. */
import { StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import { simpleMode } from '@codemirror/legacy-modes/mode/simple-mode';
import { EditorState } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import { minimalSetup } from 'codemirror';
import type { Listings } from '../workers/inspector.ts';
import { byId, copyOnClick } from './dom.ts';
import { highlighter } from './highlighter.ts';

const languageOf = (keyword: RegExp, type: RegExp) =>
  StreamLanguage.define(
    simpleMode({
      start: [
        { regex: /\/\/.*/, token: 'comment' },
        { regex: keyword, token: 'keyword' },
        { regex: type, token: 'type' },
        { regex: /\d[\w.]*/, token: 'number' },
        { regex: /[%$]?\w+/ },
      ],
    }),
  );

const LANGUAGES = {
  wgsl: languageOf(
    /@\w+|(?:fn|let|var|const|struct|enable|if|else|loop|for|while|break|continue|continuing|switch|return)\b/,
    /(?:[iuf]32|f16|bool|vec[234]|array|atomic)\b/,
  ),
  ptx: languageOf(/[a-z]+\d?(?=\.)|(?:bra|ret|exit)\b/, /\.[\w:]+/),
  opencl: languageOf(
    /#\w+|_*(?:kernel|global|local|constant|const|static|if|else|for|while|do|break|continue|goto|return)\b/,
    /(?:void|bool|u?(?:char|short|int|long)\d*|(?:float|double)\d*)\b/,
  ),
};

const views = (Object.keys(LANGUAGES) as (keyof Listings)[]).map((name) => {
  const panel = byId(name);
  const view = new EditorView({
    parent: panel.querySelector('.code')!,
    extensions: [
      minimalSetup,
      lineNumbers(),
      LANGUAGES[name],
      syntaxHighlighting(highlighter),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ 'aria-label': `${byId(`${name}-tab`).textContent} code`, inputmode: 'none' }),
    ],
  });
  copyOnClick(panel.querySelector('button')!, () => view.state.doc.toString());
  return { name, panel, view };
});

/** With no listings, the old ones stay and are marked as stale. */
export function showListings(listings: Listings | undefined): void {
  for (const { name, panel, view } of views) {
    panel.classList.toggle('stale', !listings);
    if (listings) view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: listings[name] } });
  }
}
