// Adds as many orders as its argument says. Every second one has a coupon.
import { Queue } from 'bullmq';
import { connection, QUEUE } from './queue';

const queue = new Queue(QUEUE, {
  connection,
  defaultJobOptions: { attempts: 5, backoff: { type: 'exponential', delay: 1000 } },
});

const jobs = Array.from({ length: Number(process.argv[2] ?? 10) }, (_, id) => ({
  name: 'order',
  data: { order: { id, items: [{ quantity: id, price: 20 }], coupon: id % 2 === 0 ? { percent: 25 } : undefined } },
}));

void queue.addBulk(jobs).finally(() => queue.close());
