/** Builds the site, serves it from a sub-folder on loopback, and drives it as a visitor would. */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sirv from 'sirv';
import { buildSite } from '../src/node/site.ts';

export async function serveSite() {
  const folder = mkdtempSync(join(tmpdir(), 'playground-'));
  await buildSite(join(folder, 'some/where'), ['lockstep-source']);
  const server = createServer(sirv(folder)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    folder,
    url: `http://127.0.0.1:${server.address().port}/some/where/`,
    close() {
      server.close();
      rmSync(folder, { recursive: true });
    },
  };
}

export async function type(page, text) {
  await page.getByRole('textbox', { name: 'Kernel source' }).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(text);
}

export async function run(page, text) {
  await type(page, text);
  await page.keyboard.press('ControlOrMeta+Enter');
}

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export async function downloadBy(page, button, path) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  await download.saveAs(path);
  return path;
}
