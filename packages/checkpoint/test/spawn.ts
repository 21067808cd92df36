import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { FROM_SOURCE } from '../../../test/environment.ts';

const CHILD = fileURLToPath(new URL('./child.ts', import.meta.url));

// Some OpenCL loaders cut OCL_ICD_FILENAMES short in place, which would hide drivers from the child.
const env = { ...process.env };

export function startChild(...args: (string | number)[]) {
  const child = spawn(process.execPath, [...FROM_SOURCE, CHILD, ...args.map(String)], {
    env: { ...process.env, ...env },
    timeout: 100_000,
    killSignal: 'SIGKILL',
  });
  const messages: Record<string, unknown>[] = [];
  let errors = '';
  child.stderr.on('data', (text) => {
    errors += text;
  });
  const lines = createInterface(child.stdout).on('line', (line) => messages.push(JSON.parse(line)));
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal }));
  return {
    child,
    ended,
    messages,
    /** Waits for a message with this key. */
    async says(key: string) {
      const died = ended.then(() => Promise.reject(new Error(`the child ended first: ${errors}`)));
      died.catch(() => {});
      while (!messages.some((message) => key in message)) await Promise.race([once(lines, 'line'), died]);
    },
    async output() {
      if ((await ended).code !== 0) throw new Error(`the child failed: ${errors}`);
      return messages;
    },
  };
}
