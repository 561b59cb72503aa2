// V8 pauses to copy every young object that is still alive, and all of an output is. Node 24 lets so many gather that one
// pause can take 0.25 s. So while a large value is made, we ask for those collections early, when each is still short.

type Collect = (options: { type: 'minor' }) => void;

/** Copying this much takes about 10 ms. */
const YOUNG_BYTES = 4 * 2 ** 20;
/** Up to this size, values cannot cause a long pause, and are often dropped before V8 would copy them at all. */
const HARMLESS_BYTES = 12 * 2 ** 20;

/** For a run that holds `heldBytes` in the heap, of which `addedBytes` are new. */
export function isCollectionDue(heldBytes: number, addedBytes: number): boolean {
  return heldBytes > HARMLESS_BYTES && heldBytes % YOUNG_BYTES < addedBytes;
}

let collect: Collect | undefined;

/** Only a context that is made under `--expose-gc` has the function. The flag is left as it was found. */
function findCollector(): Collect {
  const { runInNewContext } = require('node:vm') as typeof import('node:vm');
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  const exposed = (): Collect | undefined => runInNewContext('globalThis.gc');
  let found = exposed();
  // Another thread may be doing the same, and turn the flag off between our two steps.
  for (let tries = 0; !found && tries < 3; tries++) {
    setFlagsFromString('--expose-gc');
    found = exposed();
    setFlagsFromString('--no-expose-gc');
  }
  return found ?? (() => {});
}

export function collectYoungObjects(): void {
  (collect ??= findCollector())({ type: 'minor' });
}
