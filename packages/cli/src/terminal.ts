/** How the commands speak and end. `--help` loads this, so it imports no library. */
import { constants } from 'node:os';
import { stripVTControlCharacters, styleText } from 'node:util';

export const ExitCode = { failure: 1, usage: 2 } as const;

/** As a shell reports a process that the signal ended. */
export const exitFor = (signal: NodeJS.Signals): never => process.exit(128 + constants.signals[signal]);

/** By default a signal ends the process without running its `exit` listeners. */
export function exitOnSignals(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.off(signal, exitFor).once(signal, exitFor);
}

export function cleanUpOnExit(cleanUp: () => void): void {
  process.on('exit', cleanUp);
  exitOnSignals();
}

/** The command line, or a module that it names, is wrong. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** By its name, which also comes back from a child process. */
export const isUsageError = (error: unknown): boolean => error instanceof Error && error.name === 'UsageError';

/** For a step that can fail only by a fault in the command line, or in what it names. */
export function blamingUsage<T>(subject: string, step: () => T): T {
  try {
    return step();
  } catch (error) {
    throw new UsageError(`${subject}: ${messageOf(error)}`);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Without the characters that a terminal would obey, or that XML forbids. */
export const printable = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\t\n])[\p{Cc}\p{Cs}\ufffe\uffff]/gu, '');

/** Plain text where the stream is no terminal, or NO_COLOR is set. */
export const paint = (
  style: 'red' | 'green' | 'yellow' | 'cyan' | 'bold' | 'dim',
  text: string,
  stream: NodeJS.WriteStream = process.stdout,
): string => (stream.isTTY && stream.hasColors() ? styleText(style, text) : text);

export const indent = (text: string, spaces: number): string => text.replace(/^/gm, ' '.repeat(spaces));

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Taken now, because standard output is closed to everything else before a user's module loads. */
export const writeOut = process.stdout.write.bind(process.stdout);

export const print = (text: string): void => void writeOut(`${text}\n`);
export const printJson = (value: unknown): void => print(JSON.stringify(value, undefined, 2));

export function printFailure(message: string, exitCode: number = ExitCode.failure): void {
  console.error(`${paint('red', 'error:', process.stderr)} ${message.trimEnd()}`);
  process.exitCode = exitCode;
}
