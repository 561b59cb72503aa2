// Steps that were written after the tuning, and are reported apart. Tuning against one moves it to another file.
import { heldOutRecords } from './held-out-records.ts';
import { heldOutText } from './held-out-text.ts';
import type { Step } from './step.ts';

export const heldOut: Step[] = [...heldOutRecords, ...heldOutText];
