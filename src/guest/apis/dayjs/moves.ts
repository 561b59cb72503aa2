// Shortcuts for the methods that move a date. dayjs reaches them through a bound function for each plugin, and makes up to
// four instances on the way to one.
import type { Instance } from './instance';

const DateType = Date;
const { round } = Math;

/** Each has the `Date` method for a local instance, and that for one in UTC. */
const SETTERS = new Map([
  ['date', ['setDate', 'setUTCDate']],
  ['hour', ['setHours', 'setUTCHours']],
  ['minute', ['setMinutes', 'setUTCMinutes']],
  ['second', ['setSeconds', 'setUTCSeconds']],
  ['millisecond', ['setMilliseconds', 'setUTCMilliseconds']],
] as [string, ['setDate', 'setUTCDate']][]);

/** `core` has the methods as they were before any plugin wrapped them. */
export function addMoves(prototype: Instance, core: Pick<Instance, 'add' | 'startOf'>): void {
  const utils = prototype.$utils();
  const { $set, add, startOf, $g, set, date, clone } = prototype;
  const { add: coreAdd, startOf: coreStartOf } = core;

  function setField(this: Instance, unit: unknown, value: unknown): Instance {
    const setters = typeof unit === 'string' && SETTERS.get(utils.p(unit));
    if (!setters) return $set.call(this, unit, value);
    this.$d[setters[this.$u ? 1 : 0]](value as number);
    this.init();
    return this;
  }
  prototype.$set = setField;

  /** A plugin of the guest's may have replaced a method that dayjs adds days with. */
  const addsDaysAsUsual = (): boolean =>
    prototype.$set === setField &&
    prototype.set === set &&
    prototype.$g === $g &&
    prototype.date === date &&
    prototype.clone === clone;

  function addDays(instance: Instance, days: number): Instance {
    const moved = new DateType(instance.$d);
    const time = instance.$u ? moved.setUTCDate(moved.getUTCDate() + days) : moved.setDate(moved.getDate() + days);
    return utils.w(time, instance);
  }

  prototype.add = function (amount, unit): Instance {
    const name = typeof amount === 'number' && typeof unit === 'string' && utils.p(unit);
    if (!name || name === 'quarter') return add.call(this, amount, unit);
    if ((name !== 'day' && name !== 'week') || !addsDaysAsUsual()) return coreAdd.call(this, amount, unit);
    return addDays(this, round((name === 'week' ? 7 : 1) * (amount as number)));
  };

  prototype.startOf = function (unit, isStart): Instance {
    // The comparisons pass no unit.
    const name = typeof unit === 'string' ? utils.p(unit) : unit;
    const isOrdinary = name === undefined || (typeof name === 'string' && name !== 'quarter' && name !== 'isoweek');
    return (isOrdinary && !this.$x?.$timezone ? coreStartOf : startOf).call(this, unit, isStart);
  };
}
