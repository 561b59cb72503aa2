interface IntlNatives {
  /** Reads the arguments, has the helper accept them, and gives a handle. */
  open(service: string, locales: unknown, options: unknown): number;
  resolved(handle: number): unknown;
  call<T>(handle: number, method: string, ...args: unknown[]): T;
  formatNumber(handle: number, value: unknown): string;
  formatNumberToParts(handle: number, value: unknown): unknown;
  formatDate(handle: number, time: number): string;
  formatDateToParts(handle: number, time: number): unknown;
  formatRelative(handle: number, count: unknown, unit: unknown): string;
  formatRelativeToParts(handle: number, count: unknown, unit: unknown): unknown;
  select(handle: number, value: unknown): string;
  compare(handle: number, left: unknown, right: unknown): number;
  query<T>(name: string, ...args: unknown[]): T;
  localeList(locales: unknown): string[];
  markLocale(locale: object, tag: string): void;
}

declare const native: IntlNatives;
export const intl: IntlNatives = native;

/** The members of one of the host's Intl prototypes: a method's length, or null for a getter. */
export type Members = Record<string, number | null>;

export type Method = (this: never, ...args: unknown[]) => unknown;

/** Defines the host's members on a prototype, as `implement` makes them. Those that it does not know are left out. */
export function defineMembers(target: object, members: Members, implement: (name: string) => Method | undefined): void {
  for (const [name, length] of Object.entries(members)) {
    const body = implement(name);
    if (!body) continue;
    // A method, unlike a function, is no constructor.
    const { method } = {
      method(this: never, ...args: unknown[]): unknown {
        return Reflect.apply(body, this, args);
      },
    };
    Object.defineProperty(method, 'name', { value: length === null ? `get ${name}` : name });
    Object.defineProperty(method, 'length', { value: length ?? 0 });
    const kind = length === null ? { get: method } : { value: method, writable: true };
    Object.defineProperty(target, name, { ...kind, configurable: true });
  }
}

export function incompatible(method: string): TypeError {
  return new TypeError(`Method Intl.${method} called on incompatible receiver`);
}
