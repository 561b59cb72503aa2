// What the shortcuts know of dayjs's private parts.

interface Utils {
  /** A unit's own name. */
  p(unit: unknown): string;
  /** Pads. */
  s(value: unknown, length: number, padding: string): unknown;
  /** An instance for this date, with the settings of another. */
  w(date: unknown, like: Instance): Instance;
}

export interface Instance {
  $L: string;
  $u: boolean | undefined;
  $offset?: number;
  $d: Date;
  $y: number;
  $M: number;
  $x: { $timezone?: string };
  $isDayjsObject: boolean;
  $utils(): Utils;
  $set(unit: unknown, value: unknown): Instance;
  add(amount: unknown, unit: unknown): Instance;
  /** `endOf` passes false. */
  startOf(unit: unknown, isStart?: unknown): Instance;
  parse: unknown;
  $g: unknown;
  set: unknown;
  date: unknown;
  clone: unknown;
  init(): void;
  isValid(): boolean;
  daysInMonth(): number;
  format(template?: unknown): string;
}
