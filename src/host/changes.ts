// Finds where a text that depends on the time changes. Intl can list no such thing, so it is sampled.

export const DAY = 86_400_000;

interface Sampling {
  start: number;
  end: number;
  /** A text that comes and goes between two samples is missed. */
  step: number;
  /** The text changes only at multiples of this. */
  grain: number;
}

/** The text at `start`, and each change of it before `end`. */
export function changesOf<Text>(
  textAt: (time: number) => Text,
  { start, end, step, grain }: Sampling,
): [time: number, text: Text][] {
  let text = textAt(start);
  const changes: [number, Text][] = [[start, text]];
  const last = end - grain;
  for (let before = start; before < last;) {
    let after = Math.min(before + step, last);
    if (textAt(after) !== text) {
      while (after - before > grain) {
        const middle = before + Math.floor((after - before) / 2 / grain) * grain;
        if (textAt(middle) === text) before = middle;
        else after = middle;
      }
      text = textAt(after);
      changes.push([after, text]);
    }
    before = after;
  }
  return changes;
}
