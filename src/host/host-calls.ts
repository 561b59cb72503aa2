// The host's side of a run's calls. They may come from a child that is not trusted.
import { Refusal, Service } from './addon';
import { messageOf, type Reply } from './backend';
import { type CallBytes, HeldBytes, type Hold } from './held-bytes';
import type { HttpCall } from './http/messages';
import { request } from './http/request';
import { addon } from './native';
import { OverLimit, packInSteps } from './pack';
import type { Plan } from './settings';
import { inSteps, type Steps } from './steps';
import type { HostCallContext } from './types';
import { unpack } from './unpack';

/** An error's message often quotes the guest's arguments. */
const MAX_MESSAGE_UNITS = 2 ** 20;
const UNDEFINED: Reply = { result: new Uint8Array() };

const rejectionFor = (error: unknown): Reply => ({ rejection: messageOf(error).slice(0, MAX_MESSAGE_UNITS) });

/** The values are held in place of their packed form. */
function unpackCall(packed: Uint8Array, bytes: CallBytes): Steps<unknown[]> {
  bytes.hold(-packed.length);
  return unpack(packed, bytes.hold);
}

export class HostCalls {
  readonly #plan: Plan;
  readonly #reply: (call: number, reply: Reply) => void;
  readonly #held: HeldBytes;
  #ended: AbortController | undefined;
  #hasEnded = false;
  #count = 0;

  constructor(plan: Plan, reply: (call: number, reply: Reply) => void) {
    this.#plan = plan;
    this.#reply = reply;
    this.#held = new HeldBytes(plan.limits);
  }

  /** Gives the steps that read the arguments and start the call, unless it is refused at once. */
  accept(call: number, service: Service, payload: string | Uint8Array): Steps | undefined {
    const { maxHostCalls } = this.#plan.limits;
    const bytes = this.#held.forCall();
    try {
      // The addon has counted these too, but a child is not trusted to.
      if (++this.#count > maxHostCalls) throw new Error(addon.refusal(Refusal.TooManyCalls, maxHostCalls).message);
      bytes.hold(payload.length);
      return this.#start(call, service, payload, bytes);
    } catch (error) {
      this.#reply(call, rejectionFor(error));
      return undefined;
    }
  }

  /** For the end of the run. */
  end(): void {
    this.#hasEnded = true;
    this.#held.release();
    this.#ended?.abort();
  }

  *#start(call: number, service: Service, payload: string | Uint8Array, bytes: CallBytes): Steps {
    const reject = (error: unknown): void => {
      bytes.release();
      if (!this.#hasEnded) this.#reply(call, rejectionFor(error));
    };
    const fulfil = (result: unknown): void => {
      bytes.release();
      inSteps(this.#fulfil(call, result));
    };
    try {
      const [name, argument] = typeof payload === 'string' ? JSON.parse(payload) : yield* unpackCall(payload, bytes);
      Promise.resolve(this.#serve(service, name, argument, bytes.hold)).then(fulfil, reject);
    } catch (error) {
      reject(error);
    }
  }

  #serve(service: Service, name: unknown, argument: unknown, hold: Hold): unknown {
    if (service === Service.Http) return request(argument as HttpCall, this.#plan.http, this.#signal(), hold);
    const functions = this.#plan.hostFunctions ?? {};
    if (typeof name !== 'string' || !Object.hasOwn(functions, name) || !Array.isArray(argument)) {
      throw new Error('There is no such host function');
    }
    const context: HostCallContext = Object.defineProperty({} as HostCallContext, 'signal', {
      get: () => this.#signal(),
      enumerable: true,
    });
    return functions[name]!.apply(context, argument);
  }

  *#fulfil(call: number, result: unknown): Steps {
    const { maxHostCallBytes, maxJsonDepth } = this.#plan.limits;
    if (this.#hasEnded) return;
    try {
      const packed = yield* packInSteps(result, maxHostCallBytes, maxJsonDepth);
      if (!this.#hasEnded) this.#reply(call, packed ? { result: packed } : UNDEFINED);
    } catch (error) {
      const refusal =
        error instanceof OverLimit &&
        addon.refusal(error.isDepth ? Refusal.ResultTooDeep : Refusal.ResultTooLarge, error.limit);
      if (!this.#hasEnded) this.#reply(call, rejectionFor(refusal || error));
    }
  }

  /** Made on demand, since most calls never look at it. */
  #signal(): AbortSignal {
    this.#ended ??= new AbortController();
    if (this.#hasEnded) this.#ended.abort();
    return this.#ended.signal;
  }
}
