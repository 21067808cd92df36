import { once } from 'node:events';
import { startScheduler } from '@lockstep-gpu/checkpoint';
import { print } from '../terminal.ts';

export async function schedule({ socket }: { readonly socket?: string }): Promise<void> {
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const scheduler = await startScheduler(socket);
  print(`Scheduling at ${scheduler.path}`);
  await stopped;
  await scheduler.close();
}
