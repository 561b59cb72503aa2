import type { Census, SandboxState } from '../addon';
import type { Backend, Job, Listener, Reply } from '../backend';
import { usableMemory } from '../held-bytes';
import { Connection } from './connection';

let shared: Connection | undefined;

/** Runs guests on this process's threadpool. */
export class ThreadBackend implements Backend {
  readonly #connection = (shared ??= new Connection(usableMemory()));
  readonly #sandbox: SandboxState;

  constructor(libraries: Record<string, string>) {
    this.#sandbox = this.#connection.openSandbox(libraries);
  }

  expectRun(): void {
    this.#connection.expectRun();
  }

  begin(settings: string, code: string): number | undefined {
    return this.#connection.begin(this.#sandbox, settings, code);
  }

  submit(job: Job, listener: Listener): number {
    return this.#connection.submit(this.#sandbox, job, listener);
  }

  reply(run: number, call: number, reply: Reply): void {
    this.#connection.reply(run, call, reply);
  }

  abort(run: number): void {
    this.#connection.port.abort(run);
  }

  census(): Census {
    return this.#connection.port.census(this.#sandbox);
  }

  async close(): Promise<void> {
    this.#connection.port.closeSandbox(this.#sandbox);
  }
}
