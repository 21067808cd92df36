/** The Chromium on PATH, for the tests that need a browser. */
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { isRequired } from './environment.ts';

const ADAPTER_MILLISECONDS = 60_000;

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .flatMap((folder) => [join(folder, 'chromium'), join(folder, 'chromium-browser')])
  .find(existsSync);

export const hasChromium = executablePath !== undefined;

export const launchChromium = (args) => chromium.launch({ executablePath, args });

async function hasAdapter(browser) {
  await using page = await browser.newPage();
  // WebGPU needs a secure context, which a blank page is not.
  await page.route('http://localhost/', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('http://localhost/');
  return await page.evaluate(`Promise.race([
    navigator.gpu?.requestAdapter().then(Boolean),
    new Promise((resolve) => setTimeout(resolve, ${ADAPTER_MILLISECONDS})),
  ])`);
}

/** A browser whose WebGPU works. If there is none it gives undefined, or throws where webgpu is required. */
export async function chromiumWithWebGpu() {
  const browser = hasChromium && (await launchChromium(['--enable-unsafe-webgpu', '--use-webgpu-adapter=swiftshader']));
  if (browser && (await hasAdapter(browser))) return browser;
  if (browser) await browser.close();
  if (!isRequired('webgpu')) return undefined;
  throw new Error(browser ? 'Chromium finds no WebGPU adapter' : 'chromium is not on PATH');
}
