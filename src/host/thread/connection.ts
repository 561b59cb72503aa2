// This JavaScript thread's one port to the scheduler.
import { performance } from 'node:perf_hooks';
import { Collected, type Extras, JsonEncoding, type Port, type SandboxState, Service } from '../addon';
import { isWide, type Job, type Listener, type Reply } from '../backend';
import { IntlThread } from '../intl/thread';
import { addon } from '../native';
import { afterTurn, KeepAlive } from '../timers';
import { answerAboutZone } from '../zones';

export interface RunListener extends Pick<Listener, 'ended' | 'called' | 'logged'> {
  admitted?(): void;
}

/**
 * Sleeping and being woken costs more than a small run. So while a lone run is likely to end within this time, the
 * port is polled at each turn of the event loop, which stays free for other work.
 */
const POLL_MS = 1;
/** However long a run is, one call is often followed by the next at once. */
const POLL_AFTER_REPLY_MS = 0.05;

/** The code of a run that is begun early may be copied twice. */
const MAX_EARLY_CODE = 64 * 1024;

function encodingOf(json: string | Uint8Array): JsonEncoding {
  if (typeof json !== 'string') return JsonEncoding.Utf8;
  return isWide(json) ? JsonEncoding.Utf16 : JsonEncoding.Latin1;
}

function extrasOf({ code, inputs, areInputsJson, globals }: Job): Extras | undefined {
  const isCodeWide = isWide(code);
  if (!isCodeWide && !areInputsJson && !globals) return undefined;
  return { isCodeWide, inputsJson: areInputsJson ? encodingOf(inputs) : undefined, globals };
}

export class Connection {
  readonly port: Port;
  readonly intl: IntlThread;
  readonly #listeners = new Map<number, RunListener>();
  readonly #keepAlive = new KeepAlive();
  #lastSandbox: SandboxState | undefined;
  #lastSettings = '';
  #isPollScheduled = false;
  #pollUntil = 0;
  #lastCpuMs = 0;
  #hasWokenThread = false;

  /** With `reportsAdmission`, each listener is told when its run has been admitted. */
  constructor(usableMemory: number, { reportsAdmission = false } = {}) {
    const listeners = this.#listeners;
    this.port = new addon.Port(
      {
        wake: () => this.#onWake(),
        settled: (run, output, details, durationMs, queuedMs, cpuMs, peakMemoryBytes) => {
          const listener = listeners.get(run);
          listeners.delete(run);
          this.#lastCpuMs = cpuMs;
          listener?.ended({ output, stats: { durationMs, queuedMs, cpuMs, peakMemoryBytes }, details });
        },
        called: (run, call, service, payload) => {
          if (service === Service.Zone) this.reply(run, call, { answer: answerAboutZone(payload as string) });
          else listeners.get(run)?.called(call, service, payload);
        },
        logged: (run, first, lines, times) => listeners.get(run)?.logged(first, lines, times),
        admitted: reportsAdmission ? (run) => listeners.get(run)?.admitted?.() : undefined,
        intlWanted: () => void this.intl.start(),
      },
      usableMemory,
    );
    this.intl = new IntlThread(this.port);
    // libuv waits for its pool before the process ends.
    process.on('exit', () => this.port.abortAll());
  }

  openSandbox(libraries: Record<string, string>): SandboxState {
    return this.port.openSandbox(Object.entries(libraries).map(([name, source]) => ({ name, source })));
  }

  expectRun(): void {
    this.#hasWokenThread ||= this.port.expectRun();
  }

  begin(sandbox: SandboxState, settings: string, code: string): number | undefined {
    this.expectRun();
    const isWorthwhile = this.#hasWokenThread && code.length <= MAX_EARLY_CODE;
    this.#hasWokenThread = false;
    if (!isWorthwhile) return undefined;
    this.#configure(sandbox, settings);
    return this.port.begin(code, isWide(code)) ?? undefined;
  }

  submit(sandbox: SandboxState, job: Job, listener: RunListener): number {
    this.#configure(sandbox, job.settings);
    const run = this.port.submit(job.code, job.inputs, extrasOf(job), job.begun);
    this.#listeners.set(run, listener);
    this.#expectEvent(this.#lastCpuMs < POLL_MS ? POLL_MS : 0);
    return run;
  }

  reply(run: number, call: number, reply: Reply): void {
    if ('result' in reply) this.port.fulfil(run, call, reply.result);
    else if ('answer' in reply) this.port.answer(run, call, reply.answer, isWide(reply.answer));
    else this.port.reject(run, call, reply.rejection, reply.properties);
    this.#expectEvent(this.#lastCpuMs < POLL_MS ? POLL_MS : POLL_AFTER_REPLY_MS);
  }

  #configure(sandbox: SandboxState, settings: string): void {
    if (sandbox === this.#lastSandbox && settings === this.#lastSettings) return;
    this.port.configure(sandbox, settings);
    this.#lastSandbox = sandbox;
    this.#lastSettings = settings;
  }

  #expectEvent(withinMs: number): void {
    this.#pollUntil = this.#listeners.size === 1 && withinMs > 0 ? performance.now() + withinMs : 0;
    this.#schedulePoll();
  }

  #schedulePoll(): void {
    if (!this.#isPollScheduled) afterTurn(this.#poll);
    this.#isPollScheduled = true;
  }

  /** Node makes up to 1,000 wake-ups in a row without turning the loop, so whatever comes after this one is polled for. */
  #onWake(): void {
    this.#schedulePoll();
    this.port.collect(true);
  }

  readonly #poll = (): void => {
    const willPollAgain = this.#listeners.size > 0 && performance.now() < this.#pollUntil;
    this.#isPollScheduled = false;
    if (this.port.collect(willPollAgain) === Collected.Part || willPollAgain) this.#schedulePoll();
    else this.#keepAlive.set(this.#listeners.size > 0);
  };
}
