// Packs a value for the addon, by the rules of JSON.stringify. It is several times faster than that, since it writes each
// sequence of keys once, escapes nothing and leaves numbers as they are.
import { keepHiddenClassesOf } from '../hidden-classes';
import type { Steps } from '../steps';
import { converted, Packer } from './packer';
import { OverLimit, Tape } from './tape';

export { OverLimit };

/** A larger tape is kept only until the collector wants it. */
const MAX_KEPT_WORDS = 2 ** 20;
/** What one step packs. */
const STEP_WORDS = 16 * 1024;

keepHiddenClassesOf(new Packer(new Tape(), 0));

/** Absent while in use, since a getter or a `toJSON` may start another run. */
let idleTape: Tape | WeakRef<Tape> | undefined;

function takeTape(maxJsonBytes: number): Tape {
  const tape = (idleTape instanceof Tape ? idleTape : idleTape?.deref()) ?? new Tape();
  idleTape = undefined;
  tape.length = 0;
  tape.leastJsonBytes = 0;
  tape.maxJsonBytes = maxJsonBytes;
  return tape;
}

function finish(tape: Tape): Uint8Array {
  idleTape = tape.words.length <= MAX_KEPT_WORDS ? tape : new WeakRef(tape);
  tape.expect(0);
  return new Uint8Array(tape.words.buffer, 0, 4 * tape.length);
}

/** What JSON leaves out becomes `null`. The bytes are valid until anything else is packed. */
export function pack(value: unknown, maxJsonBytes: number, maxDepth: number): Uint8Array {
  const tape = takeTape(maxJsonBytes);
  new Packer(tape, maxDepth).value(converted(value, '', tape));
  return finish(tape);
}

/** As {@link pack}, but it gives `undefined` for what JSON leaves out. */
export function* packInSteps(value: unknown, maxJsonBytes: number, maxDepth: number): Steps<Uint8Array | undefined> {
  if (value === undefined) return undefined;
  const tape = takeTape(maxJsonBytes);
  const root = converted(value, '', tape);
  if (root === undefined) return undefined;
  const packer = new Packer(tape, maxDepth);
  packer.pauseAt = STEP_WORDS;
  packer.value(root);
  while (packer.isPaused) {
    yield;
    packer.resume(tape.length + STEP_WORDS);
  }
  // The caller copies the bytes, which for a large value is a step of its own.
  if (tape.length > STEP_WORDS) yield;
  return finish(tape);
}
