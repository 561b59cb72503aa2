import { api, type Sandbox } from '../api.ts';
import { freshIsolate, librarySource, ours, type Runner } from '../peers.ts';
import { algorithms } from './algorithms.ts';
import { computing } from './computing.ts';
import { dates } from './dates.ts';
import { documents } from './documents.ts';
import { heldOut } from './held-out.ts';
import { heldOutLibraries } from './held-out-libraries.ts';
import { ledgers } from './ledgers.ts';
import { libraries } from './libraries.ts';
import { objects } from './objects.ts';
import type { Step } from './step.ts';
import { text } from './text.ts';

export type { Step };

const GROUPS = {
  tuned: [...computing, ...algorithms, ...objects, ...ledgers, ...text, ...documents, ...dates],
  'held out': heldOut,
  'tuned, in a library': libraries,
  'held out, in a library': heldOutLibraries,
};

/** The steps whose names match, by group. A group with none is left out. */
export const groupsOf = (pattern: string): [group: string, steps: Step[]][] =>
  Object.entries(GROUPS)
    .map(([group, steps]): [string, Step[]] => [group, steps.filter(({ name }) => new RegExp(pattern, 'i').test(name))])
    .filter(([, steps]) => steps.length > 0);

export const allSteps = (pattern = ''): Step[] => groupsOf(pattern).flatMap(([, steps]) => steps);

/** `prefix` goes before the library's text, and can make it one that the process has not seen. */
export const sandboxFor = ({ library }: Step, prefix = ''): Sandbox =>
  api.createSandbox({ libraries: library ? { [library]: prefix + librarySource(library) } : {} });

export const ownRunner = (step: Step): Runner => ours(sandboxFor(step));

export const peerRunner = ({ library }: Step): Runner => freshIsolate(library);
