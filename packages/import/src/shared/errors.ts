import { excerpt, LockstepError, type Source, type Span } from '@lockstep-gpu/compiler';

/** Source text could not be imported. The message holds the cause, the file and line, and the fix. */
export class ImportError extends LockstepError {
  override name = 'ImportError';

  constructor(cause: string, sources: readonly Source[], at: Span | undefined, fix?: string) {
    super([cause, excerpt(sources, at), fix && `  ${fix}`].filter(Boolean).join('\n'));
  }
}
