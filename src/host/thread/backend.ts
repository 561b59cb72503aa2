import { type Backend, type Job, type Listener, settlementOf } from '../backend';
import { usableMemory } from '../held-bytes';
import type { Census, Libraries } from '../native';
import { Connection } from './connection';

let shared: Connection | undefined;
let sandboxes = 0;

/** Runs guests on this process's threadpool. */
export class ThreadBackend implements Backend {
  readonly #connection = (shared ??= new Connection(usableMemory()));
  readonly #sandbox = ++sandboxes;
  readonly #libraries: Libraries | undefined;

  constructor(libraries: Record<string, string>) {
    const names = Object.keys(libraries);
    if (names.length > 0) this.#libraries = this.#connection.port.addLibraries(names, Object.values(libraries));
  }

  submit(job: Job, listener: Listener): number {
    return this.#connection.submit(this.#sandbox, job, this.#libraries, {
      settled: (text, details, logs, stats) => listener.settled(settlementOf(text, details, logs, stats)),
      called: (call, service, payload) => listener.called(call, service, payload),
    });
  }

  reply(run: number, call: number, service: number, isDone: boolean, text: string): void {
    this.#connection.reply(run, call, service, isDone, text);
  }

  abort(run: number): void {
    this.#connection.port.abort(run);
  }

  census(): Census {
    return this.#connection.port.census(this.#sandbox);
  }

  async close(): Promise<void> {
    if (this.#libraries) this.#connection.port.forgetLibraries(this.#libraries);
  }
}
