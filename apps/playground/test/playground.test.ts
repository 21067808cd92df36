import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Snapshot } from '@lockstep-gpu/checkpoint';
import type { Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { chromiumWithWebGpu, hasChromium, launchChromium } from '../../../test/chromium.ts';
import { FROM_SOURCE } from '../../../test/environment.ts';
import { downloadBy, press, run, serveSite, type } from './browser.ts';

const moduleWith = (body, before = '', size = '{ x: 5, y: 3 }') => `\
import { i32, kernel, output, u8, vec2, vec4 } from '@lockstep-gpu/core';
export const size = ${size};
${before}
export default kernel({
  name: 'test',
  params: { pixels: output(vec4(u8)), size: vec2(i32) },
  uses: () => [${/^const (\w+)/m.exec(before)?.[1] ?? ''}],
  body({ pixels, size }, gpu) {
    const { x, y } = gpu.globalId, i: number = y * size.x + x;
    ${body}
  },
});`;

const GRADIENT = 'pixels[i] = gpu.vec4(50 * x, 100 * y, 7, 255);';

function pictureOf(width, height, colourAt) {
  const colours = Array.from({ length: width * height }, (_, i) => colourAt(i % width, Math.floor(i / width)));
  return { width, height, data: Buffer.from(colours.flat()) };
}

const readPng = (path) => PNG.sync.read(readFileSync(path));

const finish = (...args) =>
  promisify(execFile)(process.execPath, [...FROM_SOURCE, join(import.meta.dirname, '../src/node/finish.ts'), ...args]);

const sees = (selector, on = page) => expect.poll(() => on.locator(selector).innerText(), { timeout: 90_000 });

const browser = await chromiumWithWebGpu();
const site = hasChromium && (await serveSite());
let page: Page;
afterAll(async () => {
  await browser?.close();
  if (site) site.close();
});

describe.skipIf(!browser)('the playground (needs chromium on PATH, with a WebGPU adapter)', () => {
  const requests = [];
  const uncaught = [];

  beforeAll(async () => {
    page = await browser.newPage();
    page.setDefaultTimeout(90_000);
    page.context().on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => uncaught.push(error));
    await page.goto(site.url);
  });

  test('draws its first example, from its own folder alone and without the suite', async () => {
    await sees('#render-status').toMatch(/^Finished/);
    const { width, data } = readPng(await downloadBy(page, 'Save PNG', join(site.folder, 'first.png')));
    expect(width).toBe(960);
    expect(new Set(data).size).toBeGreaterThan(200);
    expect(requests.filter((url) => !url.startsWith(site.url) && !url.startsWith('blob:'))).toEqual([]);
    expect(requests).toContain(`${site.url}renderer.js`);
    expect(requests).not.toContain(`${site.url}conformance.js`);
  });

  test('follows an edit, shows its log, and still has it after a reload', async () => {
    await type(page, moduleWith(`${GRADIENT} if (i === 7) gpu.log('<b>pixel</b>', x, y);`));
    await sees('#log').toBe('<b>pixel</b> 2 1');
    await page.reload();
    await sees('#render-status').toMatch(/^Finished/);
    const saved = readPng(await downloadBy(page, 'Save PNG', join(site.folder, 'edit.png')));
    expect(saved).toMatchObject(pictureOf(5, 3, (x, y) => [50 * x, 100 * y, 7, 255]));
  });

  test('shows the three languages, by keyboard', async () => {
    await run(page, moduleWith(GRADIENT));
    await page.getByRole('tab', { name: 'Picture' }).focus();
    for (const sign of ['var<storage', '.target sm_90', 'kernel void entry']) {
      await page.keyboard.press('ArrowRight');
      await sees('[role=tabpanel]:visible').toContain(sign);
    }
    await page.keyboard.press('Home');
  });

  const half = 'const half = (n: number): number => n / 2;';
  test.each([
    ['SyntaxError', 'Expression expected', ';', moduleWith("\t'é😀漢'; let a = 1 +;"), 10, 25],
    ['SyntaxError', 'has already been declared', 'size', moduleWith('', 'let size;'), 3, 5],
    ['SyntaxError', 'only', "'node:fs'", moduleWith('', "import fs from 'node:fs';"), 3, 16],
    ['SyntaxError', 'write type Vec2', 'Vec2', "import { Vec2 } from '@lockstep-gpu/core';", 1, 10],
    ['ReferenceError', 'missing is not defined', 'missing', moduleWith('', 'let a: number = missing;'), 3, 17],
    ['KernelError', 'divides two', 'n / 2', moduleWith('gpu.log(half(x));', `/* ${half} */\n${half}`), 4, 37],
    ['KernelError', 'whole group', 'gpu.barrier()', moduleWith('if (x > 1) gpu.barrier();'), 10, 16],
    ['BoundsError', 'index 15 is out of range', 'pixels[i + 1]', moduleWith(GRADIENT.replace('[i]', '[i + 1]')), 10, 5],
    ['LaunchError', '<img src=x>', 'gpu.assert', moduleWith("gpu.assert(x < 4, '<img src=x>');"), 10, 5],
  ])('marks a %s in place: %s', async (name, cause, marked, text, line, column) => {
    await run(page, text);
    await sees('#problem-summary').toContain(cause);
    await sees('#problem-name').toBe(name);
    await sees('#problem-place').toBe(`Line ${line}, column ${column}`);
    expect((await page.locator('.cm-lintRange-error').allTextContents()).join('').slice(0, marked.length)).toBe(marked);
  });

  test('keeps other buffers from pass to pass', async () => {
    const text = moduleWith('pixels[i] = gpu.vec4((sums[i] += i), 0, 0, 255);', 'export const passes = 9;');
    await type(
      page,
      text
        .replace('i32,', 'i32, inout,')
        .replace('pixels: ', 'sums: inout(i32), pixels: ')
        .replace('{ pixels,', '{ sums, pixels,'),
    );
    await sees('#render-status').toMatch(/^Finished/);
    const saved = readPng(await downloadBy(page, 'Save PNG', join(site.folder, 'passes.png')));
    expect(saved).toMatchObject(pictureOf(5, 3, (x, y) => [9 * (5 * y + x), 0, 0, 255]));
  });

  test('says what a module lacks', async () => {
    await run(page, 'export {};');
    await sees('#problem-summary').toContain('export default kernel');
    await run(page, moduleWith(GRADIENT, '', '{ x: 1e6, y: 1 }'));
    await sees('#problem-summary').toContain('from 1 to 4096');
  });

  test('outlives an endless loop in the module, and one in the kernel', async () => {
    await run(page, 'for (;;);');
    await sees('#problem-summary').toContain('endless loop');
    await type(page, moduleWith(`let n = x; while (n !== -1) n = (n + 2) & 1023; ${GRADIENT.replace('7', 'n')}`));
    await sees('#render-status').toMatch(/^Rendering/);
    await press(page, 'Stop');
    await sees('#render-status').toMatch(/^Stopped/);
    await run(page, moduleWith(GRADIENT));
    await sees('#render-status').toMatch(/^Finished/);
  });

  test('pauses a long render, carries it on, and hands it to Node in mid-kernel', async () => {
    const [width, height, steps] = [61, 37, 100_000];
    const body = `let h = i; for (let n = 0; n < ${steps}; n++) h = (Math.imul(h, 1664525) + n) ^ (h >> 13);
      pixels[i] = gpu.vec4(h & 255, (h >> 8) & 255, (h >> 16) & 255, 255);`;
    await type(page, moduleWith(body, '', `{ x: ${width}, y: ${height} }`));
    // From inside the page, since a round trip could outlast the render.
    await page.waitForFunction(() => {
      const pause = document.getElementById('pause');
      if (pause.disabled) return false;
      pause.click();
      return true;
    });
    await sees('#render-status').toMatch(/^Paused/);
    await type(page, moduleWith(GRADIENT));
    await sees('#check-status').toContain('under way');
    const snapshot = await downloadBy(page, 'Download snapshot', join(site.folder, 'render.snapshot'));
    await press(page, 'Continue');

    const expected = pictureOf(width, height, (x, y) => {
      let h = y * width + x;
      for (let n = 0; n < steps; n++) h = (Math.imul(h, 1664525) + n) ^ (h >> 13);
      return [h & 255, (h >> 8) & 255, (h >> 16) & 255, 255];
    });
    await sees('#render-status').toMatch(/^Finished/);
    expect(readPng(await downloadBy(page, 'Save PNG', join(site.folder, 'page.png')))).toMatchObject(expected);
    expect(Snapshot.fromBytes(readFileSync(snapshot)).stateBytes).toBeGreaterThan(0);
    expect((await finish(snapshot, '--backend', 'cpu')).stdout).toContain('render.png on cpu');
    expect(readPng(join(site.folder, 'render.png'))).toMatchObject(expected);
    await expect(finish(snapshot)).rejects.toMatchObject({ stderr: expect.stringContaining('render.png exists') });

    writeFileSync(snapshot, readFileSync(snapshot).subarray(0, 500));
    await expect(finish(snapshot)).rejects.toMatchObject({ code: 1, stderr: expect.stringMatching(/^SnapshotError/) });
  });

  test('runs code from a link only when told to, and keeps the draft', async () => {
    const code = moduleWith(GRADIENT, "throw new Error('it ran');");
    await page.goto(`${site.url}#${new URLSearchParams({ code })}`);
    await sees('#held').toContain('has not run');
    requests.length = 0;
    await page.reload();
    await sees('#device').toContain('WebGPU: ');
    await sees('#editor').toContain('it ran');
    expect(requests).not.toContain(`${site.url}inspector.js`);
    await press(page, 'Run');
    await sees('#problem-summary').toBe('it ran');
    await page.getByLabel('Example').selectOption('Silk');
    await sees('#editor').toContain(GRADIENT);
  });

  describe('the conformance suite', () => {
    async function start(filter) {
      await page.getByRole('tab', { name: 'Conformance' }).click();
      await page.getByLabel('Filter').fill(filter);
      await page.keyboard.press('Enter');
    }

    test('runs the cases of a filter', async () => {
      // The references of the last two must not rest on the browser's own Math.
      await start('failures/, random/, ops/cos/f64, ops/tan/f64');
      await sees('#suite-status').toMatch(/^Finished: [1-9]\d* passed, 0 failed/);
      await start('no-such-case');
      await sees('#suite-status').toContain('No case matches');
    });

    test('stops', async () => {
      await start('buffers/,ops/');
      await sees('#suite-status').toMatch(/^\d+ of \d+/);
      await press(page, 'Stop the suite');
      await sees('#suite-status').toMatch(/^Stopped: \d+ passed, 0 failed/);
    });

    test('gives the reasons, on a GPU that skips its work', async () => {
      const script = readFileSync(join(site.folder, 'some/where/conformance.js'), 'utf8');
      const body = `GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {}; ${script}`;
      await page
        .context()
        .route('**/conformance.js', (route) => route.fulfill({ body, contentType: 'text/javascript' }));
      await start('random/');
      await sees('#suite-status').toMatch(/^Finished: 0 passed, [1-9]\d* failed/);
      await sees('#reasons').toMatch(/^Failed random\/\S+\s.* is \d+, not \d+/);
    });
  });

  test('threw nothing on the way', () => expect(uncaught).toEqual([]));
});

describe.skipIf(!hasChromium)('the playground (needs chromium on PATH)', () => {
  test('with no WebGPU says so, and prints every example on a phone', async () => {
    const plain = await launchChromium(['--disable-gpu', '--disable-software-rasterizer']);
    onTestFinished(() => plain.close());
    const phone = await plain.newPage({ viewport: { width: 360, height: 740 } });
    await phone.goto(site.url);
    await sees('#picture', phone).toMatch(/^This browser has no WebGPU/);
    await sees('#picture .reason', phone).toMatch(/Check that hardware acceleration|Use a browser with WebGPU/);
    await phone.getByRole('tab', { name: 'PTX' }).click();
    for (const title of await phone.getByRole('option').allTextContents()) {
      await phone.getByLabel('Example').selectOption(title);
      await sees('#check-status', phone).toBe('No problems');
      await sees('#ptx', phone).toContain('.target sm_90');
    }
    expect(await phone.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    expect(await phone.getByRole('tablist').evaluate((tabs) => tabs.scrollWidth - tabs.clientWidth)).toBe(0);
  });
});
