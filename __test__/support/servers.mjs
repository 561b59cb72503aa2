import { once } from 'node:events';
import { afterAll } from 'vitest';

/** Starts the server on a loopback port, until the file's tests end. */
export async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => shut(server));
  return server.address().port;
}

export function shut(server) {
  server.close();
  server.closeAllConnections();
}
