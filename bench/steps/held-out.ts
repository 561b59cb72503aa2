// Steps that were written after the tuning, and are reported apart. Tuning against one moves it to another file.
import type { Step } from './step.ts';

export const heldOut: Step[] = [];
