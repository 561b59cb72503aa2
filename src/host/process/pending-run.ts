import { performance } from 'node:perf_hooks';
import type { Listener } from '../backend';
import { Tally } from '../held-bytes';
import type { Draft } from './frames';

const NO_FRAME = Buffer.alloc(0);

/** The requests of all process sandboxes. */
const frames = new Tally();

/** A run that the parent has accepted, and that has not ended. */
export class PendingRun {
  /** The request. It is kept until the run has started, since another child may have to take it. */
  frame: Buffer = NO_FRAME;
  /** When it began to wait in the parent, and then when it was sent. */
  since = performance.now();
  waitedMs = 0;
  /** How long it has been in its child. */
  ticks = 0;
  /** The child has said that the run got past its first slice, so it may have had effects. */
  isStarted = false;
  /** It was in a child that died before saying so. */
  isSuspect = false;
  isAborted = false;

  constructor(
    readonly id: number,
    readonly listener: Listener,
  ) {}

  /** Writes the request, if the budget has room for it. */
  tryToKeep(request: Draft): boolean {
    const fits = frames.tryToAdd(request.size, this.listener.limits);
    if (fits) this.frame = request.write();
    return fits;
  }

  markStarted(): void {
    this.isStarted = true;
    this.dropFrame();
  }

  dropFrame(): void {
    frames.remove(this.frame.length);
    this.frame = NO_FRAME;
  }
}
