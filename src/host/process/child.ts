// The parent's handle on one child process.
import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { constants } from 'node:os';
import { join, resolve as resolvePath } from 'node:path';
import type { Census, Children, ReportedError } from '../addon';
import { type Ending, messageOf } from '../backend';
import { budgetBytes } from '../held-bytes';
import { addon } from '../native';
import { type Field, frameReader, send, TICK_MS, ToParent } from './frames';
import { maxFrameBytes, readCall, type ReadEnding, readEnding, readHeartbeat, readLogs } from './messages';
import type { PendingRun } from './pending-run';

/** How many ticks a child may stay silent: when it starts, when it has runs, and when one of those is overdue. */
const PATIENCE = { starting: 100, busy: 30, overdue: 4 };
/** What a run may take beyond its limits: a boot, and the way there and back. */
const SLACK_MS = 12_000;
/** More than this is not sent ahead of what the child has read. */
const MAX_UNSENT_BYTES = 4 * 2 ** 20;

/** A request is in both processes until its run has started. So a child gets only this much of a tenant's large ones ahead. */
const MAX_UNSTARTED_BYTES = 8 * 2 ** 20;
/** Less under a small budget, since the parent can make room for another tenant only by refusing runs that it still has. */
const MAX_UNSTARTED_SHARE = 1 / 64;
const LARGE_REQUEST_BYTES = 16 * 1024;

const SCRIPT = join(__dirname, 'child.js');
/** These say where Node finds its locales and time zones, so a child needs them to answer as the parent does. */
const { NODE_ICU_DATA, ICU_TIMEZONE_FILES_DIR, CODE_NODE_DEBUG } = process.env;
const absolute = (path: string | undefined): string | undefined => path && resolvePath(path);
/** A child gets none of the parent's flags, and nothing else of its environment. */
const SPAWN = {
  env: {
    NODE_ICU_DATA: absolute(NODE_ICU_DATA),
    ICU_TIMEZONE_FILES_DIR: absolute(ICU_TIMEZONE_FILES_DIR),
    CODE_NODE_DEBUG,
  },
  cwd: '/',
  windowsHide: true,
};

export interface ChildEvents {
  /** It can take more runs than before. */
  available(): void;
  ended(run: PendingRun, ending: Ending): void;
  exited(child: Child, exitCode: number, cause: string): void;
}

const processes = (): typeof import('node:child_process') => require('node:child_process');

/** This thread's children, for the addon to share its budget with, and to end if the thread is terminated. */
let children: Children | undefined;

/** The error of a run whose child has died. */
export function crash(exitCode: number, cause: string): ReportedError & { exitCode: number } {
  const message = `The sandbox's process exited with code ${exitCode}${cause && ` (${cause})`}`;
  return { kind: 'crashed', message, exitCode };
}

const exitCodeOf = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

let canLock = process.platform !== 'linux';

/** Tries the lock once, in a child that does nothing else, so that creating a sandbox is what fails. */
export function checkLock(): void {
  if (process.permission?.has('child') === false) {
    throw new Error('Process isolation starts child processes: start Node with --allow-child-process');
  }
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
  readonly runs = new Map<number, PendingRun>();
  readonly exited: Promise<void>;
  census: Census = { running: 0, waiting: 0, queued: 0 };
  isReady = false;
  runsTaken = 0;
  readonly #process: ChildProcess;
  readonly #channel: Socket | null;
  readonly #events: ChildEvents;
  #maxFrameBytes = 64 * 1024;
  #silentTicks = 0;
  /** The runs with a large request that it has not said that it started. */
  readonly #largeUnstarted = new Set<PendingRun>();
  /** Why the parent has killed it. */
  #killedFor: string | undefined;

  constructor(usableMemory: number, libraries: Buffer | undefined, events: ChildEvents) {
    this.#events = events;
    const { row, descriptor } = (children ??= new addon.Children()).invite();
    try {
      this.#process = processes().spawn(process.execPath, [SCRIPT, `${usableMemory},${row}`], {
        ...SPAWN,
        // The same as 'pipe' except on Windows, where a read of a synchronous pipe would hold up the child's writes to it.
        stdio: [descriptor, 'overlapped', 'ignore'],
      });
    } catch (error) {
      children.delete(row);
      throw error;
    }
    if (this.#process.pid) children.noteStarted(row, this.#process.pid);
    this.#channel = this.#process.stdout as Socket | null;
    this.exited = new Promise((resolve) => {
      const onEnd = (exitCode: number, cause: string): void => {
        this.#process.removeAllListeners().on('error', () => {});
        children?.delete(row);
        this.kill(cause);
        events.exited(this, exitCode, this.#killedFor!);
        resolve();
      };
      this.#process.on('exit', (code, signal) => onEnd(signal ? exitCodeOf(signal) : code!, signal ?? ''));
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
          this.#killForLying(messageOf(error));
        }
      });
    this.#channel?.unref();
    this.#process.unref();
    if (libraries) this.send(libraries);
  }

  get isReading(): boolean {
    return this.isReady && this.#killedFor === undefined && this.#channel!.writableLength < MAX_UNSENT_BYTES;
  }

  canTake({ frame, listener }: PendingRun): boolean {
    if (!this.isReading || frame.length < LARGE_REQUEST_BYTES) return this.isReading;
    let bytes = 0;
    for (const run of this.#largeUnstarted) if (run.listener.tenant === listener.tenant) bytes += run.frame.length;
    return bytes < Math.min(MAX_UNSTARTED_BYTES, MAX_UNSTARTED_SHARE * budgetBytes(listener.limits));
  }

  take(run: PendingRun): void {
    this.runs.set(run.id, run);
    if (run.frame.length >= LARGE_REQUEST_BYTES) this.#largeUnstarted.add(run);
    this.runsTaken += 1;
    run.ticks = 0;
    this.#maxFrameBytes = Math.max(this.#maxFrameBytes, maxFrameBytes(run.listener.limits));
    this.send(run.frame, this.runs.size === 1);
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
    for (const run of this.runs.values()) {
      const { timeoutMs, maxQueueMs } = run.listener.limits;
      const ageMs = run.ticks++ * TICK_MS;
      if (ageMs > timeoutMs + maxQueueMs + SLACK_MS) patience = -1;
      else if (ageMs > timeoutMs || run.isAborted) patience = Math.min(patience, PATIENCE.overdue);
    }
    if (this.#silentTicks++ > patience) this.kill('killed for missing a deadline');
  }

  readonly #killForLying = (reason: string): ReportedError => {
    const cause = `killed for a bad message: ${reason}`;
    this.kill(cause);
    return crash(exitCodeOf('SIGKILL'), cause);
  };

  #onFrame([type, ...fields]: Field[]): void {
    if (this.#killedFor !== undefined) return;
    if (type === ToParent.heartbeat) {
      this.#onHeartbeat(fields);
    } else if (type === ToParent.failed) {
      this.kill(`it could not lock itself: ${String(fields[0]).slice(0, 500)}`);
    } else if (type === ToParent.ready) {
      this.isReady = true;
      this.#events.available();
    } else {
      this.#onRunFrame(type, this.runs.get(fields.shift() as number), fields);
    }
  }

  #onHeartbeat(fields: Field[]): void {
    const { census, progress } = readHeartbeat(fields);
    this.census = census;
    for (let at = 0; at + 3 <= progress.length; at += 3) {
      const run = this.runs.get(progress[at]!);
      if (run) run.used = { cpuMs: progress[at + 1]!, peakMemoryBytes: progress[at + 2]! };
    }
  }

  #onRunFrame(type: Field | undefined, run: PendingRun | undefined, fields: Field[]): void {
    if (type === ToParent.ended && run) return this.#onEnded(run, readEnding(fields, run.listener));
    if (type !== ToParent.called && type !== ToParent.admitted && type !== ToParent.logged)
      throw new Error('it is of no known type or run');
    // A run that the watchdog has ended may still have something on its way.
    if (!run) return;
    run.markStarted();
    if (type === ToParent.called) {
      const { call, service, payload } = readCall(fields);
      run.listener.called(call, service, payload);
    } else if (type === ToParent.logged) {
      run.listener.logged(...readLogs(fields, run.logs, run.listener));
    }
    if (this.#largeUnstarted.delete(run) || run.isSuspect) this.#events.available();
  }

  #onEnded(run: PendingRun, ending: ReadEnding): void {
    ending.onMalformed = this.#killForLying;
    const { longJson } = ending;
    if (!longJson) return this.#end(run, ending);
    run.markStarted();
    void addon.checkedJson(longJson.bytes, longJson.isWide).then((output) => {
      if (output === null) this.#killForLying('an output that is not JSON');
      else if (this.#killedFor === undefined && this.runs.has(run.id)) this.#end(run, { ...ending, output });
    });
  }

  #end(run: PendingRun, ending: Ending): void {
    this.runs.delete(run.id);
    this.#largeUnstarted.delete(run);
    this.#events.ended(run, ending);
  }
}
