/** The examples, and what the visitor has made of them, which the browser keeps. */
import { byId } from './dom.ts';

/** The text of each example, by its title. The build supplies it. */
declare const EXAMPLES: Readonly<Record<string, string>>;

const DRAFT = 'lockstep-playground/draft/';
const CHOICE = 'lockstep-playground/choice';

/** Stands in for the browser's storage if that is blocked or full. */
const kept = new Map<string, string>();

function withStorage<Result>(action: (storage: Storage) => Result): Result | undefined {
  try {
    return action(localStorage);
  } catch {
    byId('no-storage').hidden = false;
    return undefined;
  }
}

function write(key: string, value: string): void {
  kept.set(key, value);
  withStorage((storage) => {
    storage.setItem(key, value);
    kept.delete(key);
  });
}

const read = (key: string) => kept.get(key) ?? withStorage((storage) => storage.getItem(key));

/** The examples' titles, then those of kernels that came from links. */
export function titles(): string[] {
  const keys = [...(withStorage(Object.keys) ?? []), ...kept.keys()].filter((key) => key.startsWith(DRAFT)).sort();
  return [...new Set([...Object.keys(EXAMPLES), ...keys.map((key) => key.slice(DRAFT.length))])];
}

export function unusedTitle(stem: string): string {
  let number = 1;
  while (titles().includes(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

export const exampleOf = (title: string): string | undefined => EXAMPLES[title];
export const draftOf = (title: string): string => read(DRAFT + title) ?? exampleOf(title) ?? '';
export const saveDraft = (title: string, text: string): void => write(DRAFT + title, text);

export const lastChoice = (): string => titles().find((title) => title === read(CHOICE)) ?? titles()[0]!;
export const saveChoice = (title: string): void => write(CHOICE, title);
