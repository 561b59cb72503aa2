import dayjs from 'dayjs';
import advancedFormat from 'dayjs/plugin/advancedFormat';
import customParseFormat from 'dayjs/plugin/customParseFormat';
import duration from 'dayjs/plugin/duration';
import isBetween from 'dayjs/plugin/isBetween';
import isSameOrAfter from 'dayjs/plugin/isSameOrAfter';
import isSameOrBefore from 'dayjs/plugin/isSameOrBefore';
import isoWeek from 'dayjs/plugin/isoWeek';
import localizedFormat from 'dayjs/plugin/localizedFormat';
import minMax from 'dayjs/plugin/minMax';
import quarterOfYear from 'dayjs/plugin/quarterOfYear';
import relativeTime from 'dayjs/plugin/relativeTime';
import timezone from 'dayjs/plugin/timezone';
import utc from 'dayjs/plugin/utc';
import weekOfYear from 'dayjs/plugin/weekOfYear';
import { addMoves } from './moves';
import { addShortcuts } from './shortcuts';

type LocaleModule = (module: object, exports: object, require: () => unknown) => void;
declare const native: { locale(name: string): LocaleModule | undefined };

const plugins = [
  utc,
  timezone,
  customParseFormat,
  isoWeek,
  duration,
  relativeTime,
  isBetween,
  isSameOrBefore,
  isSameOrAfter,
  advancedFormat,
  localizedFormat,
  quarterOfYear,
  weekOfYear,
  minMax,
];
const { format, add, startOf } = dayjs.prototype;
for (const plugin of plugins) dayjs.extend(plugin as dayjs.PluginFunc);
addShortcuts(dayjs.prototype, format);
addMoves(dayjs.prototype, { add, startOf });

// dayjs looks a locale up in this table, so a miss is the moment to load it. The locale then adds itself.
const locales: Record<PropertyKey, unknown> = dayjs.Ls;
const loadOnMiss: ProxyHandler<object> = {
  get(inherited, name) {
    const define = typeof name === 'string' ? native.locale(name) : undefined;
    if (!define) return Reflect.get(inherited, name);
    locales[name] = undefined;
    define({}, {}, () => dayjs);
    return locales[name];
  },
};
Object.setPrototypeOf(locales, new Proxy({}, loadOnMiss));

export default { dayjs };
