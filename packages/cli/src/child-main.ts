/** The entry of a child process: answers its parent's calls to the service, and ends with the parent. */
import type { Reply, Request } from './child.ts';
import { service } from './service.ts';
import { messageOf } from './terminal.ts';

process.on('message', async ({ method, args }: Request) => {
  const reply: Reply = await (service[method] as (...args: unknown[]) => Promise<unknown>)(...args).then(
    (value) => ({ value }),
    (error) => ({ error: messageOf(error) }),
  );
  process.send!(reply);
});
process.on('disconnect', () => process.exit());
