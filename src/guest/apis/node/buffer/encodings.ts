// The names of Node's encodings.

const NAMES = ['utf8', 'base64', 'base64url', 'hex', 'latin1', 'ascii', 'utf16le'] as const;
export type Encoding = (typeof NAMES)[number];

const ENCODINGS = new Map<string, Encoding>([
  ...NAMES.map((name) => [name, name] as const),
  ['utf-8', 'utf8'],
  ['binary', 'latin1'],
  ['utf-16le', 'utf16le'],
  ['ucs2', 'utf16le'],
  ['ucs-2', 'utf16le'],
]);

/** The usual name, if it is an encoding at all. */
export const encodingOf = (name: unknown): Encoding | undefined =>
  typeof name === 'string' ? (ENCODINGS.get(name) ?? ENCODINGS.get(name.toLowerCase())) : undefined;
