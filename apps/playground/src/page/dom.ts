/** The element of index.html with this id. */
export const byId = <Found extends HTMLElement = HTMLElement>(id: string) => document.getElementById(id) as Found;

/** Strings become text, never markup. */
export function create(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export function download(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes a button copy some text, and say that it has. */
export function copyOnClick(button: HTMLElement, text: () => string): void {
  const label = button.textContent;
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = 'Copied';
      setTimeout(() => button.replaceChildren(label), 1500);
    } catch {
      // Only secure pages have a clipboard, and only with the visitor's leave.
      prompt('Copy this:', text());
    }
  });
}
