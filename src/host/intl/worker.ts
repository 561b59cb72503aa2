// The Intl thread's main script.
import { performance } from 'node:perf_hooks';
import { parentPort, workerData } from 'node:worker_threads';
import { isWide } from '../backend';
import type { Addon, OnCall } from '../native';
import { answer, hasMadeTooMany } from './answers';

/** A guest that has asked once usually asks again at once, and waking this thread costs more than most answers. */
const LINGER_MS = 0.3;

const { addonPath, portId } = workerData as { addonPath: string; portId: number };
// Unlike `require`, this opens no file when the addon is already loaded, so it works in a locked-down process.
const loaded = { exports: {} as Addon };
process.dlopen(loaded, addonPath);
const port = loaded.exports.Port.forIntl(serve, portId);

const onCall: OnCall = (run, call, _service, question) => {
  let [isDone, text] = [true, ''];
  try {
    text = JSON.stringify(answer(question)) ?? '';
  } catch (error) {
    [isDone, text] = [false, String(error)];
  }
  port.reply(run, call, true, isDone, text, isWide(text));
};

const ignore = (): void => {};

function serve(): void {
  for (let until = performance.now() + LINGER_MS; performance.now() < until;) {
    if (port.collect(ignore, onCall, true) > 0) until = performance.now() + LINGER_MS;
    if (hasMadeTooMany()) process.exit();
  }
  port.collect(ignore, onCall, false);
}

parentPort?.on('message', ignore);
serve();
parentPort?.postMessage('ready');
