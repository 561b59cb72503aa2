// Stands for `globalThis` inside the `inspect` package, which collects the built-ins and fails without `Atomics`.
declare const native: { globalObject(): object };

const properties = Object.entries(Object.getOwnPropertyDescriptors(native.globalObject()));

export const standardGlobals = {
  ...Object.fromEntries(properties.map(([name, { value }]) => [name, value])),
  Atomics: {},
};
