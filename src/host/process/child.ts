// The parent's handle on one child process.
import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { join } from 'node:path';
import { type Listener, messageOf, Service, type Settlement } from '../backend';
import type { Census } from '../native';
import { type Field, frameReader, send, TICK_MS, ToParent } from './frames';
import { maxFrameBytes, readCall, readCensus, readSettlement } from './messages';

/** How many ticks a child may stay silent: when it starts, when it has runs, and when one of those is overdue. */
const PATIENCE = { starting: 100, busy: 30, overdue: 4 };
/** What a run may take beyond its limits: a boot, and the way there and back. */
const SLACK_MS = 12_000;
/** More than this is not sent ahead of what the child has read. */
const MAX_UNSENT_BYTES = 4 * 2 ** 20;

const SCRIPT = join(__dirname, 'child.js');
/** A child gets none of the parent's environment or flags. */
const SPAWN = { env: {}, cwd: '/', windowsHide: true };

export interface Entry {
  id: number;
  frame: Buffer;
  listener: Listener;
  /** When it began to wait in the parent, and then when it was sent. */
  since: number;
  waitedMs: number;
  /** How long it has been in its child. */
  ticks: number;
  /** The child has said that the run got past its first slice. */
  isStarted: boolean;
  /** It was in a child that died before saying so. */
  isSuspect: boolean;
  isAborted: boolean;
}

export interface ChildEvents {
  /** It can take more runs than before. */
  available(): void;
  settled(entry: Entry, settlement: Settlement): void;
  exited(child: Child, exitCode: number, cause: string): void;
}

const processes = (): typeof import('node:child_process') => require('node:child_process');

let canLock = process.platform !== 'linux';

/** Tries the lock once, in a child that does nothing else, so that creating a sandbox is what fails. */
export function checkLock(): void {
  if (canLock) return;
  const { status, signal, stderr, error } = processes().spawnSync(process.execPath, [SCRIPT, 'probe'], {
    ...SPAWN,
    encoding: 'utf8',
  });
  canLock = status === 0;
  if (!canLock)
    throw new Error(`Process isolation cannot lock its children here: ${error?.message || stderr || signal}`);
}

export class Child {
  readonly runs = new Map<number, Entry>();
  readonly exited: Promise<void>;
  census: Census = [0, 0, 0, 0];
  isReady = false;
  runsTaken = 0;
  readonly #process: ChildProcess;
  readonly #channel: Socket | null;
  readonly #events: ChildEvents;
  #maxFrameBytes = 64 * 1024;
  #silentTicks = 0;
  /** Why the parent has killed it. */
  #killedFor: string | undefined;

  constructor(usableMemory: number, libraries: Buffer | undefined, events: ChildEvents) {
    this.#events = events;
    this.#process = processes().spawn(process.execPath, [SCRIPT, `${usableMemory}`], {
      ...SPAWN,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    this.#channel = this.#process.stdout as Socket | null;
    this.exited = new Promise((resolve) => {
      const onEnd = (exitCode: number, cause: string): void => {
        this.#process.removeAllListeners().on('error', () => {});
        this.kill(cause);
        events.exited(this, exitCode, this.#killedFor!);
        resolve();
      };
      this.#process.on('exit', (code, signal) => onEnd(signal ? 128 + constants.signals[signal] : code!, signal ?? ''));
      this.#process.on('error', (error) => onEnd(1, error.message));
    });
    const read = frameReader(
      () => this.#maxFrameBytes,
      (fields) => this.#onFrame(fields),
    );
    this.#channel
      ?.on('error', () => {})
      .on('drain', events.available)
      .on('data', (chunk: Buffer) => {
        this.#silentTicks = 0;
        try {
          read(chunk);
        } catch (error) {
          this.kill(`killed for a bad message: ${messageOf(error)}`);
        }
      });
    this.#channel?.unref();
    this.#process.unref();
    if (libraries) this.send(libraries);
  }

  get canTakeRun(): boolean {
    return this.isReady && this.#killedFor === undefined && this.#channel!.writableLength < MAX_UNSENT_BYTES;
  }

  take(entry: Entry): void {
    this.runs.set(entry.id, entry);
    this.runsTaken += 1;
    entry.ticks = 0;
    this.#maxFrameBytes = Math.max(this.#maxFrameBytes, maxFrameBytes(entry.listener.limits));
    this.send(entry.frame, this.runs.size === 1);
  }

  send(frame: Buffer, isAlone = false): void {
    if (this.#channel?.writable) send(this.#channel, frame, isAlone);
  }

  kill(reason: string): void {
    this.#killedFor ??= reason;
    // Without a pid, because it failed to start, the signal could go to the parent's own group.
    if (this.#process.pid) this.#process.kill('SIGKILL');
    this.#channel?.destroy();
  }

  /** Kills it, and keeps the parent alive until it is gone. */
  stop(): Promise<void> {
    this.#process.ref();
    this.kill('stopped');
    return this.exited;
  }

  /** Time is counted in ticks, so a parent that was busy does not blame the child. */
  tick(): void {
    if (this.isReady && this.runs.size === 0) return;
    let patience = this.isReady ? PATIENCE.busy : PATIENCE.starting;
    for (const entry of this.runs.values()) {
      const [{ timeoutMs, maxQueueMs }, ageMs] = [entry.listener.limits, entry.ticks++ * TICK_MS];
      if (ageMs > timeoutMs + maxQueueMs + SLACK_MS) patience = -1;
      else if (ageMs > timeoutMs || entry.isAborted) patience = Math.min(patience, PATIENCE.overdue);
    }
    if (this.#silentTicks++ > patience) this.kill('killed for missing a deadline');
  }

  #onFrame([type, ...fields]: Field[]): void {
    if (this.#killedFor !== undefined) return;
    if (type === ToParent.heartbeat) return void (this.census = readCensus(fields));
    if (type === ToParent.failed) return this.kill(`it could not lock itself: ${String(fields[0]).slice(0, 500)}`);
    if (type === ToParent.ready) {
      this.isReady = true;
      return this.#events.available();
    }
    const entry = this.runs.get(fields.shift() as number);
    if (type === ToParent.called && entry) {
      const [call, service, payload] = readCall(fields, entry.listener.limits);
      entry.isStarted = true;
      if (service !== Service.started) entry.listener.called(call, service, payload);
      if (entry.isSuspect) this.#events.available();
    } else if (type === ToParent.settled && entry) {
      const settlement = readSettlement(fields, entry.listener.limits);
      this.runs.delete(entry.id);
      this.#events.settled(entry, settlement);
    } else if (type !== ToParent.called) {
      throw new Error('it is of no known type or run');
    }
  }
}
