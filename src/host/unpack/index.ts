// Makes values from what src/boundary/packed has written, in steps. It is several times faster than JSON.parse.
// The bytes may come from a child process that is not trusted, so they are checked and weighed before anything is made.
import type { Steps } from '../steps';
import { Builder } from './builder';
import { Source } from './source';
import { Survey } from './survey';

export { Malformed } from './source';

/** How many bytes a step reads. Checking them is much quicker than making their values. */
const SURVEY_STEP = 256 * 1024;
const BUILD_STEP = 16 * 1024;

/**
 * Gives each value that was packed. `reserve` is told of every part of what they will take in the heap, in bytes, before
 * any is made, and may throw to refuse them.
 */
export function* unpack(packed: Uint8Array, reserve: (bytes: number) => void): Steps<unknown[]> {
  const source = new Source(packed);
  const survey = new Survey(source);
  for (;;) {
    reserve(survey.advance(SURVEY_STEP));
    if (survey.isDone) break;
    yield;
  }
  const builder = new Builder(source, survey.shapes);
  while (!builder.advance(BUILD_STEP)) yield;
  return builder.values();
}
