// A child process's main script: its argument is `probe`, or the memory that it may use. Its standard output is its
// channel, both ways.
import { once } from 'node:events';
import { writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { messageOf } from '../backend';
import { addon, type Libraries, platform } from '../native';
import { Connection } from '../thread/connection';
import { encode, type Field, frameReader, send, TICK_MS, ToChild, ToParent } from './frames';

const [task, stage] = process.argv.slice(2) as [string, 'restarted'?];
const canLock = process.platform === 'linux';
const BEATS_AFTER_WORK = 3;

/** It starts paused. `onread` skips the readable stream, whose cost shows in a small call. */
function openChannel(onChunk: (chunk: Buffer) => void): Socket {
  const buffer = Buffer.alloc(64 * 1024);
  // A copy, since the next read overwrites the buffer.
  const callback = (length: number): void => onChunk(Buffer.from(buffer.subarray(0, length)));
  const options = { fd: 1, readable: true, writable: true, onread: { buffer, callback } };
  return new Socket(options).pause();
}

async function serve(): Promise<void> {
  const channel = openChannel((chunk) => {
    startBeating();
    read(chunk);
  });
  const connection = new Connection(Number(task));
  const tell = (...fields: Field[]): void => send(channel, encode(fields), runs.size === 0);
  /** From the parent's ids to the addon's. */
  const runs = new Map<number, number>();
  let libraries: Libraries | undefined;

  // It beats unasked, since a question could be stuck behind a large frame, and goes on until its memory has settled.
  let beatsLeft = 0;
  const heart = setTimeout(() => {
    tell(ToParent.heartbeat, ...connection.port.census(0));
    if (runs.size > 0) beatsLeft = BEATS_AFTER_WORK;
    if (beatsLeft-- > 0) heart.refresh();
  }, TICK_MS);
  const startBeating = (): void => {
    if (beatsLeft < 0) heart.refresh();
    beatsLeft = BEATS_AFTER_WORK;
  };

  const handlers = {
    [ToChild.libraries](json: string): void {
      const sources: Record<string, string> = JSON.parse(json);
      libraries = connection.port.addLibraries(Object.keys(sources), Object.values(sources));
    },
    [ToChild.submit](
      id: number,
      settings: string,
      code: string,
      inputs: string | Uint8Array,
      globals: string | null,
    ): void {
      const run = connection.submit(0, { settings, code, inputs, globals: globals ?? undefined }, libraries, {
        called: (call, service, payload) => tell(ToParent.called, id, call, service, payload),
        settled(text, details, logs, stats) {
          runs.delete(id);
          tell(
            ToParent.settled,
            id,
            text,
            details,
            logs,
            stats.durationMs,
            stats.queuedMs,
            stats.cpuMs,
            stats.peakMemoryBytes,
          );
        },
      });
      runs.set(id, run);
    },
    [ToChild.reply]: (id: number, call: number, service: number, isDone: number, text: string): void =>
      connection.reply(runs.get(id) ?? 0, call, service, isDone === 1, text),
    [ToChild.abort]: (id: number): void => connection.port.abort(runs.get(id) ?? 0),
  };
  const read = frameReader(
    () => Infinity,
    ([type, ...fields]) => Reflect.apply(handlers[type as 0], undefined, fields),
  );

  // The channel closes when the parent ends, however it ends.
  channel.on('error', () => process.exit(1)).on('close', () => process.exit(0));
  // musl opens the addon's file again for each thread that loads it, which the lock would refuse.
  if (platform.endsWith('musl')) await once(connection.intl.start()!, 'message');
  try {
    if (canLock) addon.lockDown();
  } catch (error) {
    return tell(ToParent.failed, messageOf(error));
  }
  channel.resume();
  tell(ToParent.ready);
}

function probe(): void {
  addon.lockDown();
  process.exit(0);
}

try {
  if (canLock && stage !== 'restarted') addon.restartClean(process.execPath, [__filename, task, 'restarted']);
  if (task === 'probe') probe();
} catch (error) {
  writeSync(2, messageOf(error));
  process.exit(1);
}
// A terminal or a service manager sends these to the whole group, and a parent that handles them still needs its children.
for (const signal of ['SIGINT', 'SIGHUP', 'SIGTERM']) process.on(signal, () => {});
void serve();
