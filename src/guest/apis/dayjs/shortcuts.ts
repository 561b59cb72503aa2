// Half of dayjs's time goes into tables and objects that it drops at once, which V8 optimizes away and we do not.
// Each shortcut gives what the method that it replaces gives, which the tests check against dayjs on V8.
import type { Instance } from './instance';

/** The tokens of the format plugins all have one of these letters. */
const PLUGIN_LETTERS = 'LlQwWzgGoXxkS';
const MAX_REMEMBERED = 256;

const DateType = Date;
const { create } = Object;

function remembering<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    let result = known.get(text);
    if (result === undefined) {
      result = compute(text);
      if (known.size < MAX_REMEMBERED) known.set(text, result);
    }
    return result;
  };
}

export function addShortcuts(prototype: Instance, coreFormat: Instance['format']): void {
  const utils = prototype.$utils();
  const { p: unitName, s: pad, w: wrap } = utils;
  const { parse, format, daysInMonth } = prototype;

  const rememberedUnit = remembering(unitName);
  utils.p = (unit) => (typeof unit === 'string' ? rememberedUnit(unit) : unitName(unit));
  for (const unit of 'year month week day date hour minute second millisecond'.split(' ')) utils.p(unit);

  utils.s = (value, length, padding) => {
    if (typeof value !== 'number' || padding !== '0') return pad(value, length, padding);
    const digits = `${value}`;
    return digits.length >= length ? value : digits.padStart(length, '0');
  };

  utils.w = (date, like) => {
    // A plugin of the guest's may want to see every instance being made.
    if (prototype.parse !== parse || !(date instanceof DateType || typeof date === 'number')) return wrap(date, like);
    const made: Instance = create(prototype);
    made.$L = like.$L;
    made.$u = like.$u;
    if (like.$offset !== undefined) made.$offset = like.$offset;
    made.$d = new DateType(date);
    made.init();
    made.$x = like.$x || {};
    made.$isDayjsObject = true;
    return made;
  };

  // dayjs's own prints the date to find out, which also has Intl look up the zone's name.
  prototype.isValid = function isValid(): boolean {
    return !Number.isNaN(this.$d.getTime());
  };

  prototype.daysInMonth = function (): number {
    if (this.$offset !== undefined || this.$y < 1000) return daysInMonth.call(this);
    return this.$u
      ? new DateType(DateType.UTC(this.$y, this.$M + 1, 0)).getUTCDate()
      : new DateType(this.$y, this.$M + 1, 0).getDate();
  };

  const needsPlugins = remembering(
    (template) => template === '' || [...PLUGIN_LETTERS].some((letter) => template.includes(letter)),
  );
  prototype.format = function (template): string {
    return (typeof template !== 'string' || needsPlugins(template) ? format : coreFormat).call(this, template);
  };
}
