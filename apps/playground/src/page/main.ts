import { connectConformancePanel } from './conformance-panel.ts';
import { byId, copyOnClick } from './dom.ts';
import { draftOf, exampleOf, lastChoice, saveChoice, saveDraft, titles, unusedTitle } from './drafts.ts';
import { Editor } from './editor.ts';
import { Session } from './session.ts';
import { connectTabs } from './tabs.ts';

const TYPING_MILLISECONDS = 400;
const FROM_LINK = 'From a link';

const chooser = byId<HTMLSelectElement>('example');
const editor = new Editor({ onEdit, onRun });
const session = new Session(editor);
let typing: ReturnType<typeof setTimeout> | undefined;

/** Code from a link stays in the address until the visitor runs it. Only then is it saved, and so run on a reload. */
const isHeld = () => chooser.value === FROM_LINK;
const linkToText = () => new URL(`#${new URLSearchParams({ code: editor.text })}`, location.href).href;

function open(title: string, text: string): void {
  const options = title === FROM_LINK ? [...titles(), FROM_LINK] : titles();
  chooser.replaceChildren(...options.map((option) => new Option(option)));
  chooser.value = title;
  byId('held').hidden = !isHeld();
  byId<HTMLButtonElement>('reset').disabled = !exampleOf(title);
  clearTimeout(typing);
  editor.open(text);
}

function openDraft(title: string): void {
  history.replaceState(null, '', location.pathname + location.search);
  saveChoice(title);
  open(title, draftOf(title));
  void session.update(true);
}

/** False if the address holds no code. */
function openLink(): boolean {
  const text = new URLSearchParams(location.hash.slice(1)).get('code');
  if (text === null) return false;
  open(FROM_LINK, text);
  session.hold();
  return true;
}

function onEdit(): void {
  if (!isHeld()) saveDraft(chooser.value, editor.text);
  clearTimeout(typing);
  typing = setTimeout(
    () => (isHeld() ? history.replaceState(null, '', linkToText()) : session.update(false)),
    TYPING_MILLISECONDS,
  );
}

function onRun(): void {
  clearTimeout(typing);
  if (isHeld()) {
    const title = unusedTitle(FROM_LINK);
    saveDraft(title, editor.text);
    openDraft(title);
  } else {
    void session.update(true);
  }
}

connectTabs(byId('tabs'));
connectConformancePanel();
copyOnClick(byId('share'), linkToText);
chooser.addEventListener('change', () => openDraft(chooser.value));
byId('run').addEventListener('click', onRun);
byId('reset').addEventListener('click', () => editor.replace(exampleOf(chooser.value)!));
addEventListener('hashchange', openLink);
if (!openLink()) openDraft(lastChoice());
