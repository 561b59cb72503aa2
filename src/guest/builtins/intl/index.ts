// `Intl` has whichever constructors and members the host's has.
import { defineHidden, defineTag } from '../../define';
import { defineLocale } from './locale';
import { defineMembers, intl, type Members, type Method } from './native';
import { defineService } from './services';

const Intl = {};
defineTag(Intl, 'Intl');

const functions: Record<string, Method> = {
  getCanonicalLocales: (locales) => intl.query('getCanonicalLocales', intl.localeList(locales)),
  supportedValuesOf: (key) => intl.query('supportedValuesOf', `${key}`),
};
defineMembers(Intl, { getCanonicalLocales: 1, supportedValuesOf: 1 }, (name) => functions[name]);

for (const [name, members] of Object.entries(intl.query<Record<string, Members>>('inventory'))) {
  const type = name === 'Locale' ? defineLocale(members) : defineService(name, members);
  if (!type) continue;
  defineTag(type.prototype, `Intl.${name}`);
  Object.defineProperty(type, 'prototype', { writable: false });
  defineHidden(Intl, name, type);
}

export default { Intl };
