// Node's own `inspect` and `format`, from the `node-inspect-extracted` package. It is large, so it has its own bundle.
import { format, formatWithOptions, inspect, stripVTControlCharacters } from 'node-inspect-extracted';
import { defineHidden } from '../../../define';
import { URL, URLSearchParams } from '../globals';

const URL_PARTS = 'href origin protocol username password host hostname port pathname search searchParams hash';

// These two keep their contents private, so they say for themselves how they look.
defineHidden(URL.prototype, inspect.custom, function (this: URL, _depth: number, options: object): string {
  const parts = URL_PARTS.split(' ').map((name) => [name, this[name as keyof URL]]);
  return `URL ${inspect(Object.fromEntries(parts), options)}`;
});
defineHidden(URLSearchParams.prototype, inspect.custom, function (this: Iterable<string[]>): string {
  const pairs = Array.from(this, (pair) => pair.map((text) => inspect(text)).join(' => '));
  return pairs.length > 0 ? `URLSearchParams { ${pairs.join(', ')} }` : 'URLSearchParams {}';
});

export default { format, formatWithOptions, inspect, stripVTControlCharacters };
