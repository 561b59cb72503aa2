import { promisify } from 'util';
import zlib from 'zlib';

const gzip = promisify(zlib.gzip);
const gunzip = promisify(zlib.gunzip);

export default async ({ orders }) => {
  const text = JSON.stringify(Array(50).fill(orders));
  const packed = await gzip(text, { level: zlib.constants.Z_BEST_COMPRESSION });
  return {
    magic: packed.toString('hex', 0, 2),
    isSmaller: packed.length < text.length / 10,
    isSame: String(await gunzip(packed)) === text,
  };
};
