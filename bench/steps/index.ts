import { api } from '../api.ts';
import { freshIsolate, librarySource, ours, type Runner } from '../peers.ts';
import { computing } from './computing.ts';
import { dates } from './dates.ts';
import { heldOut } from './held-out.ts';
import { libraries } from './libraries.ts';
import { objects } from './objects.ts';
import type { Step } from './step.ts';
import { text } from './text.ts';

export type { Step };

const GROUPS = { tuned: [...computing, ...objects, ...text, ...dates, ...libraries], 'held out': heldOut };

/** The steps whose names match, by group. A group with none is left out. */
export const groupsOf = (pattern: string): [group: string, steps: Step[]][] =>
  Object.entries(GROUPS)
    .map(([group, steps]): [string, Step[]] => [group, steps.filter(({ name }) => new RegExp(pattern, 'i').test(name))])
    .filter(([, steps]) => steps.length > 0);

export const allSteps = (pattern = ''): Step[] => groupsOf(pattern).flatMap(([, steps]) => steps);

export const ownRunner = ({ library }: Step): Runner =>
  ours(library ? api.createSandbox({ libraries: { [library]: librarySource(library) } }) : api);

export const peerRunner = ({ library }: Step): Runner => freshIsolate(library);
