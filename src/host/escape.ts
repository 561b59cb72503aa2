const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Controls, line separators, and the marks that reorder text. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Remembered, since a line may hold nothing else. */
const escapes = new Map(Object.entries(NAMED));

function escapeOf(char: string): string {
  let escape = escapes.get(char);
  if (escape === undefined) {
    escape = `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
    escapes.set(char, escape);
  }
  return escape;
}

/** Makes guest text one line that a terminal or a log file takes as text. What is left is valid in a JSON string. */
export function escapeControls(text: string): string {
  return text.replace(UNSAFE, escapeOf);
}
