// Counts what the host holds for guests' calls: their arguments, and the responses that are still arriving.
import { totalmem } from 'node:os';
import type { Limits } from './types';

const MIB = 2 ** 20;

/** The machine's memory, or the container's limit. */
export const usableMemory = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity);

let defaultBudgetMb: number | undefined;

/** Why all runs together may not hold this many bytes, if they may not. */
export function overBudget(bytes: number, { totalMemoryMb }: Limits): string | undefined {
  const budgetMb = totalMemoryMb ?? (defaultBudgetMb ??= Math.floor(usableMemory() / 2 / MIB));
  if (bytes <= budgetMb * MIB) return undefined;
  return `All runs together need too much memory (totalMemoryMb is ${budgetMb} MiB)`;
}

/** Counts more bytes until the call ends, or throws if there is no room for them. */
export type Hold = (bytes: number) => void;

let heldForAll = 0;

/** One run's part. */
export class HeldBytes {
  readonly #limits: Limits;
  #held = 0;
  #isReleased = false;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  async during<T>(call: (hold: Hold) => Promise<T>): Promise<T> {
    let heldForCall = 0;
    try {
      return await call((bytes) => {
        const refusal = this.#refusal(bytes);
        if (refusal) throw new Error(refusal);
        heldForCall += bytes;
        this.#add(bytes);
      });
    } finally {
      this.#add(-heldForCall);
    }
  }

  /** For the end of the run, since a call may never end. */
  release(): void {
    this.#add(-this.#held);
    this.#isReleased = true;
  }

  #refusal(bytes: number): string | undefined {
    const { memoryLimitMb } = this.#limits;
    if (this.#held + bytes <= memoryLimitMb * MIB) return overBudget(heldForAll + bytes, this.#limits);
    return `The calls in flight hold too much data (memoryLimitMb is ${memoryLimitMb} MiB)`;
  }

  #add(bytes: number): void {
    if (this.#isReleased) return;
    this.#held += bytes;
    heldForAll += bytes;
  }
}
