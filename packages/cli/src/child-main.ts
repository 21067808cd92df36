/** The entry of a child process: answers its parent's calls to the service, and ends with the parent. */
import type { Reply, Request } from './child.ts';
import { service } from './service.ts';
import { messageOf } from './terminal.ts';

/** `openDevice` lists its backends, and here it is given only one. */
const ONE_BACKEND = /^no device could be opened\n {2}[^:\n]+: /;

process.on('message', async ({ method, args }: Request) => {
  const reply: Reply = await (service[method] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (value) => ({ value }),
    (error) => ({ error: messageOf(error).replace(ONE_BACKEND, '') }),
  );
  process.send!(reply);
});
process.on('disconnect', () => process.exit());
