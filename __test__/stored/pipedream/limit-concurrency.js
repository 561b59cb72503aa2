import { EventEmitter, once } from 'events';

class Queue extends EventEmitter {
  #waiting = [];
  #running = 0;

  add(job) {
    this.#waiting.push(job);
    setImmediate(() => this.#next());
  }

  async #next() {
    if (this.#running === 2 || this.#waiting.length === 0) return;
    this.#running++;
    this.emit('done', await this.#waiting.shift()());
    this.#running--;
    if (this.#running + this.#waiting.length === 0) this.emit('idle', 'drained');
    else await this.#next();
  }
}

export default async ({ orders }) => {
  const queue = new Queue();
  const done = [];
  queue.on('done', (id) => done.push(id));
  for (const { id } of orders) queue.add(async () => id);
  return [await once(queue, 'idle'), done];
};
