import { extname } from 'node:path';
import { Remote } from './remote.ts';
import type { service } from './service.ts';
import { exitOnSignals } from './terminal.ts';

const ENTRY = new URL(`./child-main${extname(import.meta.url)}`, import.meta.url);
/** Loading modules and a driver is slow on a busy machine, however short the limit for other calls. */
export const OPEN_SECONDS = 120;

exitOnSignals();

/** A process that runs the service. */
export class Child extends Remote<typeof service> {
  constructor() {
    super(ENTRY);
  }
}
