// Time zones and locales: the ones that a caller names, and the host's own.
import type { Region } from './addon';
import { addon } from './native';

const MAX_REMEMBERED = 1024;

/** Making an Intl object takes tens of microseconds, which is more than a small run. */
function remembering(resolve: (name: string) => string | undefined): (name: string) => string | undefined {
  const known = new Map<string, string>();
  return (name) => {
    if (known.has(name)) return known.get(name);
    try {
      const resolved = resolve(name);
      if (known.size >= MAX_REMEMBERED) known.clear();
      if (resolved) known.set(name, resolved);
      return resolved;
    } catch {
      return undefined;
    }
  };
}

export const canonicalTimeZone = remembering((timeZone) => {
  const name = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  return addon.knowsTimeZone(name) ? name : undefined;
});

export const canonicalLocale = remembering((tag) => Intl.DateTimeFormat.supportedLocalesOf(tag)[0]);

let host: { tz: string | undefined; region: Region } | undefined;

/** If a run has needed it since `process.env.TZ` last changed. */
export function knownHostRegion(): Region | undefined {
  return host && host.tz === process.env.TZ ? host.region : undefined;
}

/** The first Intl object of a process takes milliseconds, so this waits until a run asks. */
export function hostRegion(): Region {
  const known = knownHostRegion();
  if (known) return known;
  const { timeZone, locale } = new Intl.DateTimeFormat().resolvedOptions();
  // A TZ such as `UTC-3` has an offset and no name.
  const hoursWest = Math.round(new Date().getTimezoneOffset() / 60);
  const byOffset = hoursWest === 0 ? 'UTC' : `Etc/GMT${hoursWest > 0 ? '+' : ''}${hoursWest}`;
  const timezone = (timeZone && canonicalTimeZone(timeZone)) || byOffset;
  host = { tz: process.env.TZ, region: { timezone, locale } };
  return host.region;
}
