import { types } from 'node:util';
import type { Backend } from './backend';
import { checker, type CheckOptions, type CheckResult } from './check';
import { refuseFunctionsIn } from './globals';
import { isIdentifier, isPackageName } from './names';
import { type CoreCodeOptions, type CoreCodeParams, type CoreCodeResult, coreCodeExecutor } from './nodes/core-code';
import { type CodeNode, codeNodeHandler, type WorkflowRun } from './nodes/handle-code-node';
import { MAX_MS, optionChecks } from './options';
import { ProcessBackend } from './process/backend';
import { Runner } from './runner';
import { Planner } from './settings';
import { ThreadBackend } from './thread/backend';
import type { CloseOptions, CodeNodeRequest, ExecuteCodeNode, RunOptions, SandboxOptions, SandboxStats } from './types';
import * as is from './validate';

/** The package's functions, with their own defaults. None of them needs `this`. */
export interface Sandbox {
  /** The options that its runs have unless they give their own, for a layer that adds to one of them. */
  readonly defaults: Readonly<RunOptions>;
  /** The names of its libraries. */
  readonly libraries: readonly string[];
  executeCodeNode: ExecuteCodeNode;
  handleCodeNode(node: CodeNode, run: WorkflowRun, options?: RunOptions): Promise<boolean>;
  executeCoreCode(params?: CoreCodeParams, options?: CoreCodeOptions): Promise<CoreCodeResult>;
  /** Knows the sandbox's globals, grants and libraries, and so does not warn of them. */
  checkCode(code: string, options?: CheckOptions): Promise<CheckResult>;
  stats(): SandboxStats;
  /** Lets the sandbox's runs go on for `graceMs`, aborts the rest and waits for them. Later runs end as `aborted`. */
  close(options?: CloseOptions | void): Promise<void>;
}

const REQUEST = optionChecks({
  code: is.string,
  inputs: (value) => value,
  inputsJson: (value, name) =>
    typeof value === 'string' || types.isUint8Array(value)
      ? value
      : is.wrongType(name, 'a string or a Uint8Array', value),
  outputAs: is.oneOf('value', 'json'),
});

const CLOSE = new Map([['graceMs', is.between(0, MAX_MS)]]);

const SANDBOX = optionChecks({
  libraries(value, name) {
    const odd = Object.keys(is.record(value, name)).find((key) => !isIdentifier(key) && !isPackageName(key));
    return odd === undefined
      ? is.recordOf(is.string)(value, name)
      : is.outOfRange(`A key of ${name}`, "an identifier or a package's name", odd);
  },
  isolation: is.oneOf('thread', 'process'),
  processes: is.integer(1, 256),
  maxRunsPerProcess: is.integer(1, Number.MAX_SAFE_INTEGER),
});

function checkRequest(given: unknown): CodeNodeRequest {
  const request = is.fields<CodeNodeRequest>(given, 'The request', REQUEST);
  is.string(request.code, 'code');
  if (request.inputs !== undefined && request.inputsJson !== undefined) {
    throw new TypeError('Give either inputs or inputsJson, not both');
  }
  return request;
}

/** Makes a sandbox whose options are the defaults of its runs. All sandboxes in a process share its threads and memory. */
export function createSandbox(options: SandboxOptions = {}): Sandbox {
  const checked = is.fields<SandboxOptions>(options, 'options', SANDBOX);
  const { libraries = {}, isolation = 'thread', processes, maxRunsPerProcess, ...defaults } = checked;
  const planner = new Planner(defaults);
  if (defaults.globals) refuseFunctionsIn(defaults.globals, planner.plan({}));
  const backend: Backend =
    isolation === 'process'
      ? new ProcessBackend(libraries, processes, maxRunsPerProcess)
      : new ThreadBackend(libraries);
  const runner = new Runner(backend, isolation, defaults);

  const executeCodeNode = (given: unknown): Promise<unknown> => {
    backend.expectRun?.();
    try {
      const request = checkRequest(given);
      return runner.execute(planner.plan(request), request);
    } catch (mistake) {
      return Promise.reject(mistake);
    }
  };

  return {
    defaults: Object.freeze(defaults),
    libraries: Object.freeze(Object.keys(libraries)),
    executeCodeNode: executeCodeNode as ExecuteCodeNode,
    handleCodeNode: codeNodeHandler(runner, planner),
    executeCoreCode: coreCodeExecutor(runner, defaults),
    checkCode: checker(runner, defaults),
    stats: () => runner.stats(),
    close: async (given = {}) => runner.close(is.fields<CloseOptions>(given, 'options', CLOSE).graceMs ?? 0),
  };
}
