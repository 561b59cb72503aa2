// Counts what the host layer holds for runs, which the addon's own count cannot see.
import { totalmem } from 'node:os';
import { Refusal, type ReportedError } from './addon';
import { addon } from './native';
import type { Limits } from './types';

export const MIB = 2 ** 20;

/** The machine's memory, or the container's limit. */
export const usableMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

let defaultBudgetMb: number | undefined;

const budgetMb = ({ totalMemoryMb }: Limits): number =>
  totalMemoryMb ?? (defaultBudgetMb ??= Math.floor(addon.defaultBudget(usableMemory()) / MIB));

export const overBudget = (limits: Limits): ReportedError => addon.refusal(Refusal.OverBudget, budgetMb(limits));

/** One kind of thing that is held for all runs together, and must stay within their budget. */
export class Tally {
  #bytes = 0;

  tryToAdd(bytes: number, limits: Limits): boolean {
    const fits = this.#bytes + bytes <= budgetMb(limits) * MIB;
    if (fits) this.#bytes += bytes;
    return fits;
  }

  remove(bytes: number): void {
    this.#bytes -= bytes;
  }
}

/** Counts more bytes until the call ends, and gives what all of the run's calls hold. Throws if there is no room. */
export type Hold = (bytes: number) => number;

export interface CallBytes {
  hold: Hold;
  release(): void;
}

const heldForCalls = new Tally();

/** What is held for one run's calls: their arguments, and the responses that are still arriving. */
export class HeldBytes {
  readonly #limits: Limits;
  #held = 0;
  #isReleased = false;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Starts the count for a call, which `release` ends. */
  forCall(): CallBytes {
    let heldForCall = 0;
    return {
      hold: (bytes) => {
        this.#add(bytes);
        heldForCall += bytes;
        return this.#held;
      },
      release: () => this.#remove(heldForCall),
    };
  }

  /** For the end of the run, since a call may never end. */
  release(): void {
    this.#remove(this.#held);
    this.#isReleased = true;
  }

  #add(bytes: number): void {
    if (this.#isReleased) return;
    const { memoryLimitMb } = this.#limits;
    if (this.#held + bytes > memoryLimitMb * MIB) {
      throw new Error(`The calls in flight hold too much data (memoryLimitMb is ${memoryLimitMb} MiB)`);
    }
    if (!heldForCalls.tryToAdd(bytes, this.#limits)) throw new Error(overBudget(this.#limits).message);
    this.#held += bytes;
  }

  #remove(bytes: number): void {
    if (this.#isReleased) return;
    this.#held -= bytes;
    heldForCalls.remove(bytes);
  }
}
