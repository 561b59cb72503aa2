// Makes a request into what a backend takes, or refuses it as soon as it is certain to pass a limit.
import { Refusal } from './addon';
import { type Job, messageOf } from './backend';
import { FunctionAmongGlobals, packGlobals } from './globals';
import { addon } from './native';
import { OverLimit, pack, Uncarried } from './pack';
import type { Plan } from './settings';
import { failure, type Settlement } from './settlement';
import type { CodeNodeRequest, RunOptions, Serialization } from './types';

const refused = (refusal: Refusal, limit: number): Settlement => failure(addon.refusal(refusal, limit));

/** For what was thrown as `what`, such as the inputs, was being packed. */
export function refusalOf(error: unknown, what: string, serialization: Serialization): Settlement {
  if (error instanceof OverLimit)
    return refused(error.isDepth ? Refusal.InputsTooDeep : Refusal.InputsTooLarge, error.limit);
  const how = serialization === 'json' ? 'written as JSON' : 'cloned';
  const message = error instanceof Uncarried ? error.message : `The ${what} cannot be ${how}: ${messageOf(error)}`;
  return failure({ kind: 'input', message });
}

/** The job must be submitted at once, since the next one reuses its packed inputs. It throws for a function in a global. */
export function jobOf(
  plan: Plan,
  settings: string,
  request: CodeNodeRequest,
  defaultGlobals: RunOptions['globals'],
): Job | Settlement {
  const { code, inputsJson, inputs = {} } = request;
  const { maxSourceBytes, maxInputBytes, maxJsonDepth } = plan.limits;
  // A unit is at least a byte. The addon counts the bytes, off this thread.
  if (code.length > maxSourceBytes) return refused(Refusal.SourceTooLarge, maxSourceBytes);
  if (inputsJson && inputsJson.length > maxInputBytes) return refused(Refusal.InputsTooLarge, maxInputBytes);

  let what = 'globals';
  try {
    const given = (request.globals ?? defaultGlobals) && { ...defaultGlobals, ...request.globals };
    const globals = given && packGlobals(given, plan);
    what = 'inputs';
    const areInputsJson = inputsJson !== undefined;
    const data = inputsJson ?? pack(inputs, 'inputs', plan.serialization, maxInputBytes, maxJsonDepth);
    return { settings, code, inputs: data, areInputsJson, globals, begun: undefined };
  } catch (error) {
    if (error instanceof FunctionAmongGlobals) throw error;
    return refusalOf(error, what, plan.serialization);
  }
}
