const MAX_SHOWN = 80;

export function show(value: unknown): string {
  const json = JSON.stringify(value) ?? 'nothing';
  return json.length > MAX_SHOWN ? `${json.slice(0, MAX_SHOWN)}…` : json;
}

const own = (holder: object, key: string): unknown =>
  Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;

function pathTo(path: string, key: string, isIndex: boolean): string {
  if (isIndex) return `${path}[${key}]`;
  return /^[\p{L}_$][\p{L}\d_$]*$/u.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`;
}

/** Each place where two JSON values differ. The order of keys does not count, since many stores do not keep it. */
export function* differences(recorded: unknown, now: unknown, path = 'output'): Generator<string> {
  if (recorded === now) return;
  const areContainers = typeof recorded === 'object' && typeof now === 'object' && recorded !== null && now !== null;
  if (!areContainers || Array.isArray(recorded) !== Array.isArray(now)) {
    yield `${path}: was ${show(recorded)}, now ${show(now)}`;
    return;
  }
  for (const key of new Set([...Object.keys(recorded), ...Object.keys(now)])) {
    yield* differences(own(recorded, key), own(now, key), pathTo(path, key, Array.isArray(now)));
  }
}
