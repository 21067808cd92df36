/** Tells each process whether another has urgent work for its hardware, and how many have background jobs there. */
import type { Socket } from 'node:net';
import { ArgumentError } from '@lockstep-gpu/core';
import { requireNode } from '../node.ts';
import { checkPrivate, LAPSE_MILLISECONDS, receive, schedulerPath, send } from './socket.ts';

/** A running scheduler, with the path of its socket. */
export interface Scheduler {
  readonly path: string;
  /** Stops listening. */
  close(): Promise<void>;
}

interface Peer {
  hardware?: unknown;
  urgent: boolean;
  background: boolean;
}

/** Longer paths are cut short without a word. */
const MAX_PATH_BYTES = 103;

async function removeIfStale(path: string): Promise<void> {
  const fs = requireNode('fs');
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isSocket()) throw new ArgumentError(`${path} exists and is not a socket; choose another path`);
  const isAnswered = await new Promise<boolean>((resolve) => {
    const probe = requireNode('net').connect(path, () => resolve(Boolean(probe.destroy())));
    probe.on('error', () => resolve(false));
  });
  if (isAnswered) throw new ArgumentError(`a scheduler is already running at ${path}`);
  fs.rmSync(path, { force: true });
}

/** What `lockstep schedule` runs. Jobs find it at the default path, or at the one in `LOCKSTEP_SCHEDULER`. */
export async function startScheduler(path = schedulerPath()): Promise<Scheduler> {
  if (process.platform === 'win32') throw new ArgumentError('the scheduler needs Unix sockets, which Windows lacks');
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) {
    throw new ArgumentError(`a socket's path takes at most ${MAX_PATH_BYTES} bytes, and ${path} has more`);
  }
  const fs = requireNode('fs');
  fs.mkdirSync(requireNode('path').dirname(path), { recursive: true, mode: 0o700 });
  checkPrivate(path);
  await removeIfStale(path);

  const peers = new Map<Socket, Peer>();
  const announce = (hardware: unknown) => {
    const sharers = [...peers].filter(([, peer]) => peer.hardware === hardware);
    const urgent = sharers.filter(([, peer]) => peer.urgent).length;
    const backgroundProcesses = sharers.filter(([, peer]) => peer.background).length;
    for (const [socket, peer] of sharers) {
      if (!peer.background || socket.writableNeedDrain) continue;
      send(socket, { urgent: urgent > Number(peer.urgent), backgroundProcesses });
    }
  };

  const server = requireNode('net').createServer((socket) => {
    const peer: Peer = { urgent: false, background: false };
    const update = (demand: Record<string, unknown>) => {
      peer.hardware ??= demand.hardware;
      peer.urgent = demand.urgent === true;
      peer.background = demand.background === true;
      announce(peer.hardware);
    };
    const lapse = setTimeout(() => update({}), LAPSE_MILLISECONDS);
    peers.set(socket, peer);
    receive(socket, (message) => {
      lapse.refresh();
      update(message);
    });
    socket.on('close', () => {
      clearTimeout(lapse);
      peers.delete(socket);
      announce(peer.hardware);
    });
  });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(path, resolve));
  fs.chmodSync(path, 0o600);

  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      for (const socket of peers.keys()) socket.destroy();
    });
  return { path, close };
}
