import { CodeExecutionError } from '../execution-error';
import type { CoreCodeOptions, CoreCodeParams, CoreCodeResult } from '../nodes/core-code';
import type { Sandbox } from '../sandbox';
import type { CodeNodeError } from '../types';

export type Outcome<T = unknown> = { ok: true; output: T } | { ok: false; error: CodeNodeError };

/** Runs a `core.code` node, and resolves for a failure too, as `executeCodeNode` does. */
export async function tryCoreCode(
  sandbox: Sandbox,
  params: CoreCodeParams,
  options: CoreCodeOptions,
): Promise<Outcome<CoreCodeResult>> {
  try {
    return { ok: true, output: await sandbox.executeCoreCode(params, options) };
  } catch (error) {
    if (error instanceof CodeExecutionError) return { ok: false, error: error.details };
    throw error;
  }
}
