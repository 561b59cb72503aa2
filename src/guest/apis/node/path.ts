// The `path-browserify` package, which is Node's POSIX `path` as it once was, with what has changed since.
import port from 'path-browserify';
import { refuseMissing } from './module';
import * as is from './validate';

const { isAbsolute, join, normalize, relative, resolve, dirname, basename, extname } = port;

function format(parts: Partial<port.PathObject>): string {
  if (typeof parts !== 'object' || !parts) is.wrongType('pathObject', 'of type object', parts);
  const { ext } = parts;
  return port.format({ ...parts, ext: ext && !ext.startsWith('.') ? `.${ext}` : ext });
}

/** The package's own type errors have no code. */
function checked<T>(action: (...paths: string[]) => T, first: string, rest?: string) {
  return (...paths: string[]): T => {
    if (first !== rest) is.string(first, paths[0]);
    if (rest) for (const each of paths) is.string(rest, each);
    return action(...paths);
  };
}

const path = {
  resolve: checked(resolve, 'path', 'path'),
  normalize: checked(normalize, 'path'),
  isAbsolute: checked(isAbsolute, 'path'),
  join: checked(join, 'path', 'path'),
  relative: checked(relative, 'from', 'to'),
  toNamespacedPath: (given: unknown): unknown => given,
  dirname: checked(dirname, 'path'),
  basename: checked(basename, 'path'),
  extname: checked(extname, 'path'),
  format,
  parse: checked(port.parse, 'path'),
  sep: '/',
  delimiter: ':',
};

export default refuseMissing('path', Object.assign(path, { posix: path }));
