import { AsyncResource } from 'node:async_hooks';
import { type Abortable } from './abort';
import { type Backend, type Job, type Listener, messageOf, Service, type Settlement } from './backend';
import { HeldBytes, type Hold } from './held-bytes';
import type { HttpRequest } from './http/messages';
import { request } from './http/request';
import type { Plan } from './options';
import { hostRegion } from './region';
import type { HostCallContext, Limits } from './types';

/** One run in flight, and the host's side of its calls. They may come from a child that is not trusted. */
export class Run implements Listener, Abortable {
  readonly limits: Limits;
  readonly #backend: Backend;
  readonly #plan: Plan;
  readonly #onSettled: (run: Run, settlement: Settlement) => void;
  /** The caller's AsyncLocalStorage context, for what is done on the run's behalf. */
  readonly #scope: AsyncResource | undefined;
  readonly #id: number;
  #ended: AbortController | undefined;
  #held: HeldBytes | undefined;
  #hasEnded = false;
  #calls = 0;

  constructor(backend: Backend, plan: Plan, job: Job, onSettled: (run: Run, settlement: Settlement) => void) {
    this.limits = plan.limits;
    this.#backend = backend;
    this.#plan = plan;
    this.#onSettled = onSettled;
    this.#scope = plan.hostFunctions || plan.http ? new AsyncResource('CodeNodeRun') : undefined;
    this.#id = backend.submit(job, this);
  }

  abort(): void {
    this.#backend.abort(this.#id);
  }

  settled(settlement: Settlement): void {
    this.#hasEnded = true;
    this.#held?.release();
    this.#onSettled(this, settlement);
    if (this.#ended) this.#inScope(() => this.#ended?.abort());
  }

  called(call: number, service: number, payload: string): void {
    if (service === Service.region) return this.#backend.reply(this.#id, call, service, true, hostRegion());
    const reply = (isDone: boolean, text: string): void => {
      if (!this.#hasEnded) this.#backend.reply(this.#id, call, service, isDone, text);
    };
    const held = (this.#held ??= new HeldBytes(this.limits));
    this.#inScope(() => held.during((hold) => this.#serve(service, payload, hold))).then(
      (json) => reply(true, json),
      (error: unknown) => reply(false, messageOf(error)),
    );
  }

  #inScope<T>(action: () => T): T {
    return this.#scope ? this.#scope.runInAsyncScope(action) : action();
  }

  /** Made on demand, since most calls never look at it. */
  #signal(): AbortSignal {
    this.#ended ??= new AbortController();
    if (this.#hasEnded) this.#ended.abort();
    return this.#ended.signal;
  }

  /** Gives the result as JSON, or nothing for `undefined`. */
  async #serve(service: number, payload: string, hold: Hold): Promise<string> {
    const { maxHostCalls, maxHostCallBytes } = this.limits;
    if (++this.#calls > maxHostCalls) throw new Error(`Too many calls to the host (maxHostCalls is ${maxHostCalls})`);
    // The addon has counted this too, but a child is not trusted to.
    hold(payload.length);
    const [name, argument] = JSON.parse(payload) as [string, unknown];
    const result =
      service === Service.http
        ? request(argument as HttpRequest, this.#plan.http, this.#signal(), hold)
        : this.#callFunction(name, argument);
    const json = JSON.stringify(await result) ?? '';
    if (json.length <= maxHostCallBytes && Buffer.byteLength(json) <= maxHostCallBytes) return json;
    throw new Error(`The host's result is too large (maxHostCallBytes is ${maxHostCallBytes})`);
  }

  #callFunction(name: string, args: unknown): unknown {
    const functions = this.#plan.hostFunctions ?? {};
    if (!Object.hasOwn(functions, name) || !Array.isArray(args)) throw new Error('There is no such host function');
    const context: HostCallContext = Object.defineProperty({} as HostCallContext, 'signal', {
      get: () => this.#signal(),
      enumerable: true,
    });
    return functions[name]!.apply(context, args);
  }
}
