/** The entry of a child process. */
import { serve } from './remote.ts';
import { service } from './service.ts';
import { messageOf } from './terminal.ts';

/** `openDevice` lists its backends, and here it is given only one. */
const ONE_BACKEND = /^no device could be opened\n {2}[^:\n]+: /;

serve(service, (error) => messageOf(error).replace(ONE_BACKEND, ''));
