import { byId } from './dom.ts';

/** Makes the children of a tab list show their panels, on a click or an arrow key. */
export function connectTabs(list: HTMLElement): void {
  const tabs = [...list.children] as HTMLElement[];
  function select(chosen: HTMLElement): void {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute('aria-controls')!).hidden = tab !== chosen;
    }
  }
  for (const [i, tab] of tabs.entries()) {
    tab.addEventListener('click', () => select(tab));
    tab.addEventListener('keydown', (event) => {
      const index = { ArrowLeft: i - 1, ArrowRight: (i + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      if (index === undefined) return;
      event.preventDefault();
      select(tabs.at(index)!);
      tabs.at(index)!.focus();
    });
  }
  select(tabs[0]!);
}
