import type { Dayjs } from 'dayjs';
import type { CodeNodeRequest } from '../api.ts';
import { restart } from '../data.ts';
import type { Library } from '../peers.ts';

/** The members of the guest's `utils` that the peer has too. */
interface Utils {
  dayjs: (date?: string | number | Date | Dayjs) => Dayjs;
}

export interface Step {
  name: string;
  /** Mostly regular expressions, strings or object copying. Each such step has a floor of its own. */
  isMostlyBuiltIns: boolean;
  library?: Library;
  request(records: number): CodeNodeRequest;
}

interface Definition<Inputs> {
  name: string;
  isMostlyBuiltIns?: boolean;
  library?: Library;
  inputs(records: number): Inputs;
  /** The Code node. Its text is what runs, so it can use nothing around it. */
  run(inputs: Inputs, utils: Utils): unknown;
}

export function step<Inputs>({ name, isMostlyBuiltIns = false, library, inputs, run }: Definition<Inputs>): Step {
  // Node has blanked the types out of this text.
  const code = run.toString().replace(/^(async )?/, '$&function ');
  const request = (records: number): CodeNodeRequest => {
    restart();
    return { code, inputs: inputs(records) };
  };
  return { name, isMostlyBuiltIns, library, request };
}
