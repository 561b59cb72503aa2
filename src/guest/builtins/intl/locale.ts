// `Intl.Locale`. An instance is its canonical tag, and each member asks the helper about that tag.
import { defineMembers, incompatible, intl, type Members } from './native';

const OPTIONS =
  'language script region variants calendar collation firstDayOfWeek hourCycle caseFirst numeric numberingSystem';

const tags = new WeakMap<object, string>();

function optionsOf(options: unknown): Record<string, unknown> {
  const read: Record<string, unknown> = {};
  for (const key of options === undefined ? [] : OPTIONS.split(' ')) {
    const value = (options as Record<string, unknown>)[key];
    if (value !== undefined) read[key] = key === 'numeric' ? Boolean(value) : `${value}`;
  }
  return read;
}

// oxlint-disable-next-line typescript/no-extraneous-class -- its members are the host's
class Locale {
  constructor(tag: unknown, options: unknown = undefined) {
    if (typeof tag !== 'string' && Object(tag) !== tag) {
      throw new TypeError("First argument to Intl.Locale constructor can't be empty or missing");
    }
    const canonical = intl.query<string>('locale', tags.get(tag as object) ?? `${tag}`, optionsOf(options));
    tags.set(this, canonical);
    intl.markLocale(this, canonical);
  }
}

export function defineLocale(members: Members): typeof Locale {
  defineMembers(Locale.prototype, members, (member) => {
    return function (this: object) {
      const tag = tags.get(this);
      if (tag === undefined) throw incompatible(`Locale.prototype.${member}`);
      const value = member === 'toString' ? tag : intl.query('localeMember', tag, member);
      return member === 'maximize' || member === 'minimize' ? new Locale(value) : value;
    };
  });
  return Locale;
}
