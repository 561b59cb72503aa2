// Spreads long work over turns of the event loop. All such work shares each turn's time, however much of it there is.
import { AsyncResource } from 'node:async_hooks';
import { performance } from 'node:perf_hooks';
import { afterTurn } from './timers';

/** Work that yields wherever it can be left for later. A step should take about a millisecond at most. */
export type Steps<T = void> = Generator<void, T, void>;

/** What each of the two queues gets in a turn. */
const SHARE_MS = 5;
/** Work that has had this much time moves to the long queue. */
const LONG_MS = 10;

interface Work {
  steps: Steps;
  /** The AsyncLocalStorage context in which it began. */
  scope: AsyncResource;
  spentMs: number;
}

// Each queue finishes its oldest work first, so that many large values are never half built at once.
const short: Work[] = [];
const long: Work[] = [];
let isTurnPending = false;

/** Tells whether the work is done. */
function advance(work: Work, until: number): boolean {
  const start = performance.now();
  let now = start;
  while (now < until) {
    if (work.steps.next().done) return true;
    now = performance.now();
  }
  work.spentMs += now - start;
  return false;
}

function serve(queue: Work[]): void {
  const until = performance.now() + SHARE_MS;
  for (let work = queue[0]; work; work = queue[0]) {
    const isDone = work.scope.runInAsyncScope(advance, undefined, work, until);
    if (!isDone) break;
    queue.shift();
  }
}

function takeTurn(): void {
  isTurnPending = short.length + long.length > 0;
  if (!isTurnPending) return;
  afterTurn(takeTurn);
  serve(long);
  serve(short);
  if (short[0] && short[0].spentMs >= LONG_MS) long.push(short.shift()!);
}

/** Takes the first step at once, so work that has only one costs nothing more. `steps` must not throw. */
export function inSteps(steps: Steps): void {
  if (steps.next().done) return;
  short.push({ steps, scope: new AsyncResource('CodeNodeSteps'), spentMs: 0 });
  if (!isTurnPending) takeTurn();
}

/** As {@link inSteps}, for work that has a result or may throw. */
export function stepped<T>(steps: Steps<T>): Promise<T> {
  function* settle(resolve: (result: T) => void, reject: (error: unknown) => void): Steps {
    try {
      resolve(yield* steps);
    } catch (error) {
      reject(error);
    }
  }
  return new Promise((resolve, reject) => inSteps(settle(resolve, reject)));
}
