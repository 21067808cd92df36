/** The scheduler's socket, and the lines of JSON that cross it. A connection speaks for one piece of hardware. */
import type { Socket } from 'node:net';
import { ArgumentError } from '@lockstep-gpu/core';
import { requireNode } from '../node.ts';

/** Urgency lapses unless it is repeated, so that a frozen client or scheduler holds nobody back. */
export const RENEWAL_MILLISECONDS = 250;
export const LAPSE_MILLISECONDS = 1000;
const MAX_LINE = 1024;

export function schedulerPath(): string {
  const { LOCKSTEP_SCHEDULER, XDG_RUNTIME_DIR } = process.env;
  const directory = `lockstep-${process.getuid?.()}`;
  return (
    LOCKSTEP_SCHEDULER ||
    requireNode('path').join(XDG_RUNTIME_DIR || requireNode('os').tmpdir(), directory, 'scheduler')
  );
}

/** Some systems ignore a socket's own mode, so it is the directory that keeps other users out. */
export function checkPrivate(socket: string): void {
  const directory = requireNode('path').dirname(socket);
  const stats = requireNode('fs').lstatSync(directory);
  if (stats.isDirectory() && stats.uid === process.getuid?.() && (stats.mode & 0o077) === 0) return;
  throw new ArgumentError(
    `the scheduler's socket must be in a directory that only you can open, which ${directory} is not`,
  );
}

export const send = (socket: Socket, message: object): boolean => socket.write(`${JSON.stringify(message)}\n`);

/** Closes a connection that sends anything but short lines of JSON. */
export function receive(socket: Socket, handle: (message: Record<string, unknown>) => void): void {
  let pending = '';
  socket.on('error', () => socket.destroy());
  socket.setEncoding('utf8').on('data', (text: string) => {
    const lines = (pending + text).split('\n');
    pending = lines.pop()!;
    if (pending.length > MAX_LINE) socket.destroy();
    for (const line of lines) {
      let message: unknown;
      try {
        message = JSON.parse(line);
      } catch {
        socket.destroy();
      }
      if (!socket.destroyed) handle(Object(message));
    }
  });
}
