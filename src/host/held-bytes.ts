// Counts what the host layer holds for runs, which the addon's own count cannot see.
import { totalmem } from 'node:os';
import { type Holding, Refusal, type ReportedError } from './addon';
import { addon } from './native';
import type { Limits } from './types';

export const MIB = 2 ** 20;

/** The machine's memory, or the container's limit. */
export const usableMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

let defaultBudgetMb: number | undefined;

const budgetMb = ({ totalMemoryMb }: Limits): number =>
  totalMemoryMb ?? (defaultBudgetMb ??= Math.floor(addon.defaultBudget(usableMemory()) / MIB));

export const budgetBytes = (limits: Limits): number => budgetMb(limits) * MIB;

export const overBudget = (limits: Limits): ReportedError => addon.refusal(Refusal.OverBudget, budgetMb(limits));

/** A smaller change is not worth telling the addon of. */
const STEP_BYTES = 256 * 1024;

/** One kind of thing that is held for all runs together. It counts against their budget. */
export class Tally {
  readonly #holding: Holding;
  #bytes = 0;
  #toldBytes = 0;

  /** What is brief is freed whatever any run does, so runs that lack memory wait for it. */
  constructor({ isBrief = false } = {}) {
    this.#holding = new addon.Holding(isBrief);
  }

  /** Whether this kind of thing, with `bytes` more, would take at most this share of the budget. */
  staysWithin(share: number, bytes: number, limits: Limits): boolean {
    return this.#bytes + bytes <= share * budgetBytes(limits);
  }

  /** `bytes` is negative for what is given back. */
  add(bytes: number): void {
    this.#bytes += bytes;
    const rounded = this.#bytes - (this.#bytes % STEP_BYTES);
    if (rounded !== this.#toldBytes) this.#holding.set((this.#toldBytes = rounded));
  }
}

/** Whether all that counts against the budget, with `bytes` more, would take at most this share of it. */
export const allStaysWithin = (share: number, bytes: number, limits: Limits): boolean =>
  addon.memoryInUse() + bytes <= share * budgetBytes(limits);

/** Outputs that are being read, or written to a parent. */
export const outputsInTransit = new Tally({ isBrief: true });

export interface CallBytes {
  /** Counts more bytes until the call ends, and gives what all of the run's calls hold. Throws if there is no room. */
  hold(bytes: number): number;
  release(): void;
}

const heldForCalls = new Tally();

/** What is held for the arguments of one run's calls. */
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
      release: () => {
        this.#remove(heldForCall);
        heldForCall = 0;
      },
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
    // Large runs stop at seven eighths of the budget. Half of the rest is for large arguments, and half for small runs.
    const isLarge = bytes > 0 && this.#held + bytes > MIB;
    if (isLarge && !allStaysWithin(15 / 16, bytes, this.#limits)) throw new Error(overBudget(this.#limits).message);
    heldForCalls.add(bytes);
    this.#held += bytes;
  }

  #remove(bytes: number): void {
    if (this.#isReleased) return;
    this.#held -= bytes;
    heldForCalls.add(-bytes);
  }
}
