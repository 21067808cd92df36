import type { Result } from '@lockstep-gpu/conformance';
import { element, headingRow, page } from '../page.ts';
import { counted } from '../terminal.ts';
import { type Column, countOf, resultsOf, STATUSES } from './results.ts';

const FILTER = `
const form = document.querySelector('form');
const rows = [...document.querySelectorAll('#cases tbody tr')];
form.onsubmit = (event) => event.preventDefault();
form.oninput = () => {
  const words = form.words.value.toLowerCase().split(' ');
  for (const row of rows) {
    const address = row.cells[0].textContent.toLowerCase();
    row.hidden = !words.every((word) => address.includes(word)) || !row.querySelector(form.kind.value);
  }
  form.shown.value = rows.filter((row) => !row.hidden).length + ' of ' + rows.length + ' cases';
};
form.oninput();`;

const KINDS = { td: 'All cases', '.fail': 'With a failure', '.skip': 'With a skip' };

function summaryRow(results: readonly Result[], { missing }: Column): Element {
  const { backend, device } = results[0]!;
  const counts = STATUSES.map((status) => {
    const count = missing ? 0 : countOf(results, status);
    return element('td', count > 0 ? { class: status } : {}, missing ? '' : String(count));
  });
  const where = missing ? element('td', { class: missing.status }, 'not available') : element('td', {}, device);
  return element('tr', {}, element('td', {}, backend), where, counts);
}

export function formatHtml(addresses: readonly string[], columns: readonly Column[], seed: number): string {
  const backends = columns.map((column) => resultsOf(column, addresses));
  const opened = backends.filter((_, i) => !columns[i]!.missing);
  const [failures, skips] = [
    backends.flat().filter(({ status }) => status === 'fail'),
    backends.flat().filter(({ status }) => status === 'skip'),
  ];
  const anchors = new Map([...failures, ...skips].map((result, i) => [result, `reason-${i}`]));
  const reasons = (title: string, results: readonly Result[]) =>
    results.length > 0 && [
      element('h2', {}, title),
      results.map((result) => [
        element('h3', { id: anchors.get(result)!, class: result.status }, `${result.case} on ${result.backend}`),
        element('pre', {}, result.reason),
      ]),
    ];
  const cell = (result: Result) => {
    const anchor = anchors.get(result);
    return element(
      'td',
      { class: result.status },
      anchor ? element('a', { href: `#${anchor}` }, result.status) : 'pass',
    );
  };
  const rank = (row: readonly Result[]) => STATUSES.findIndex((status) => countOf(row, status) > 0);
  const rows = addresses.map((_, i) => opened.map((results) => results[i]!)).sort((a, b) => rank(a) - rank(b));
  const hasPassed = countOf(backends.flat(), 'pass') > 0;
  const verdict =
    failures.length > 0 ? counted(failures.length, 'failure') : hasPassed ? 'No failures' : 'Nothing passed';

  const content = [
    element(
      'p',
      {},
      element('b', { class: failures.length > 0 || !hasPassed ? 'fail' : 'pass' }, verdict),
      ` in ${counted(addresses.length, 'case')} on ${counted(opened.length, 'backend')}, with seed ${seed}.`,
    ),
    element(
      'table',
      {},
      headingRow(['Backend', 'Device', 'Failed', 'Skipped', 'Passed']),
      element(
        'tbody',
        {},
        backends.map((results, i) => summaryRow(results, columns[i]!)),
      ),
    ),
    reasons('Failures', failures),
    opened.length > 0 && [
      element('h2', {}, 'Cases'),
      element(
        'form',
        {},
        element('input', { name: 'words', type: 'search', placeholder: 'Filter by address', 'aria-label': 'Address' }),
        element(
          'select',
          { name: 'kind', 'aria-label': 'Status' },
          Object.entries(KINDS).map(([value, label]) => element('option', { value }, label)),
        ),
        element('output', { name: 'shown' }),
      ),
      element(
        'table',
        { id: 'cases' },
        headingRow(['Case', ...opened.map(([first]) => first!.backend)]),
        element(
          'tbody',
          {},
          rows.map((row) => element('tr', {}, element('td', {}, row[0]!.case), row.map(cell))),
        ),
      ),
    ],
    reasons('Skips', skips),
  ];
  return page('Lockstep conformance', content, opened.length > 0 ? FILTER : '');
}
