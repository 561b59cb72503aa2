// A collection that finds no instance of a class frees its hidden class, and with it all optimized code that uses it. The
// next large value would then take several times as long to cross.

const kept: object[] = [];

/** Keeps these instances for good, and so their classes' code. */
export function keepHiddenClassesOf(...instances: object[]): void {
  kept.push(...instances);
}
