// The inputs of every training step.

const CITIES = ['Lisbon', 'Oslo', 'Graz', 'São Paulo', 'Porto', 'Leeds', 'Turin', 'Gdańsk', 'Lyon', 'Austin', 'Cork'];
const WORDS =
  'left at the door with a neighbour fragile box damaged please call before arrival gate code office closed'.split(' ');

/** @type {(list: string[], index: number) => string} */
const pick = (list, index) => list[index % list.length] ?? '';

/** @param {number} id */
function parcel(id) {
  const mixed = Math.imul(id + 1, 2654435761) >>> 8;
  const words = Array.from({ length: 5 + (mixed % 12) }, (_, index) => pick(WORDS, mixed >> index));
  return {
    id,
    code: `PK-${mixed.toString(36).toUpperCase()}-${id % 97}`,
    state: pick(['packed', 'sent', 'delivered', 'returned', 'lost'], mixed >> 3),
    sentAt: new Date(Date.UTC(2024, 0, 1) + mixed * 3001).toISOString(),
    kilos: (mixed % 4000) / 100,
    isInsured: mixed % 3 === 0,
    note: `${words.join(' ')}, ref #${mixed % 9973}.${mixed % 9 === 0 ? ' Ευχαριστώ "πολύ" ✔\n' : ''}`,
    receiver: {
      name: `${pick(WORDS, mixed >> 2)} ${pick(WORDS, mixed >> 7)}${mixed % 50}`,
      mail: mixed % 7 ? `${pick(WORDS, mixed)}.${id}@post.example` : null,
      city: pick(CITIES, mixed),
    },
    stops: Array.from({ length: 1 + (mixed % 4) }, (_, index) => pick(CITIES, mixed >> (index + 1))),
    size: [10 + (mixed % 31), 10 + (mixed % 17), 1 + (mixed % 53)],
  };
}

/** @param {number} count */
export const inputsOf = (count) => ({ parcels: Array.from({ length: count }, (_, id) => parcel(id)) });

/**
 * A function's text is what runs, so it can use nothing around it.
 * @typedef {ReturnType<typeof parcel>} Parcel
 * @typedef {Record<string, (inputs: { parcels: Parcel[] }, utils: { dayjs: typeof import('dayjs') }) => unknown>} Steps
 */
