// This JavaScript thread's one port to the scheduler.
import { performance } from 'node:perf_hooks';
import { setImmediate, setInterval } from 'node:timers';
import { isWide, type Job, Service } from '../backend';
import { IntlThread } from '../intl/thread';
import { addon, type Libraries, type OnCall, type Port } from '../native';
import type { RunStats } from '../types';

export interface RawListener {
  settled(text: string, details: string | null, logs: string | null, stats: RunStats): void;
  called(call: number, service: number, payload: string): void;
}

/**
 * Sleeping and being woken costs more than a small run. So while a lone run is likely to end within this time, the
 * port is polled at each turn of the event loop, which stays free for other work.
 */
const POLL_MS = 0.5;

export class Connection {
  readonly port: Port;
  readonly intl: IntlThread;
  readonly #listeners = new Map<number, RawListener>();
  /** Keeps the process alive while there are runs. */
  readonly #keepAlive = setInterval(() => {}, 2 ** 30).unref();
  #isPollScheduled = false;
  #pollUntil = 0;
  #lastCpuMs = 0;

  constructor(memory: number) {
    this.port = new addon.Port(() => this.#collect(false), memory);
    this.intl = new IntlThread(this.port);
    // libuv waits for its pool before the process ends.
    process.on('exit', () => this.port.abortAll());
  }

  submit(sandbox: number, job: Job, libraries: Libraries | undefined, listener: RawListener): number {
    const { settings, code, inputs, globals } = job;
    const wide = (isWide(code) ? 1 : 0) | (typeof inputs === 'string' && isWide(inputs) ? 2 : 0);
    const run = this.port.submit(sandbox, settings, code, inputs, wide, globals, libraries);
    this.#listeners.set(run, listener);
    this.#pollSoon();
    return run;
  }

  reply(run: number, call: number, service: number, isDone: boolean, text: string): void {
    this.port.reply(run, call, service === Service.region, isDone, text, isWide(text));
    this.#pollSoon();
  }

  #pollSoon(): void {
    this.#pollUntil = this.#listeners.size === 1 && this.#lastCpuMs < POLL_MS ? performance.now() + POLL_MS : 0;
    if (!this.#isPollScheduled) setImmediate(this.#poll);
    this.#isPollScheduled = true;
  }

  readonly #poll = (): void => {
    const willPollAgain = this.#listeners.size > 0 && performance.now() < this.#pollUntil;
    this.#isPollScheduled = willPollAgain;
    if (willPollAgain) setImmediate(this.#poll);
    this.#collect(willPollAgain);
  };

  #collect(willPollAgain: boolean): void {
    this.port.collect(this.#onSettled, this.#onCall, willPollAgain);
    if (willPollAgain) return;
    if (this.#listeners.size > 0) this.#keepAlive.ref();
    else this.#keepAlive.unref();
  }

  readonly #onSettled = (
    run: number,
    text: string,
    details: string | null,
    logs: string | null,
    durationMs: number,
    queuedMs: number,
    cpuMs: number,
    peakMemoryBytes: number,
  ): void => {
    const listener = this.#listeners.get(run);
    this.#listeners.delete(run);
    this.#lastCpuMs = cpuMs;
    listener?.settled(text, details, logs, { durationMs, queuedMs, cpuMs, peakMemoryBytes });
  };

  readonly #onCall: OnCall = (run, call, service, payload) => {
    if (service === Service.startIntl) this.intl.start();
    else this.#listeners.get(run)?.called(call, service, payload);
  };
}
