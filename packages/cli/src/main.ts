#!/usr/bin/env node
import { CommanderError } from 'commander';
import { program } from './program.ts';
import { ExitCode, exitFor, isUsageError, messageOf, printFailure, printJson, writeOut } from './terminal.ts';

/** These hold other people's jobs, so they outlive whatever reads their log. */
const SERVICES = ['schedule', 'worker'];

const chosen = () => program.commands.find((command) => command.name() === program.args[0])?.name();

// A reader such as `head` may leave before the output ends.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    if (!SERVICES.includes(chosen() ?? '')) exitFor('SIGPIPE');
  });
}

function report(error: unknown): void {
  const isParsing = error instanceof CommanderError;
  if (isParsing && error.exitCode === 0) return;
  const exitCode = isParsing || isUsageError(error) ? ExitCode.usage : ExitCode.failure;
  const isBare = isParsing && error.code === 'commander.help';
  const message = isBare ? 'name a command' : messageOf(error).replace(/^error: /, '');
  const hint = `\nRun \`${['lockstep', chosen(), '--help'].filter(Boolean).join(' ')}\` for usage and examples.`;
  printFailure(isParsing && !isBare ? message + hint : message, exitCode);
  // Not from the options, whose parsing may be what failed.
  if (process.argv.includes('--json')) printJson({ error: { message, exitCode } });
}

await program.parseAsync().catch(report);
// A user's module may have left a timer or a server behind, so the process ends once its output has drained.
writeOut('', () => process.stderr.write('', () => setImmediate(() => process.exit())));
