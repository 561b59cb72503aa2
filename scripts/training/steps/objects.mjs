/** @typedef {import('../records.mjs').Parcel} Parcel */

/** @type {import('../records.mjs').Steps} */
export default {
  passOn({ parcels }) {
    console.log('received', parcels.length, parcels[0]);
    return parcels.map((parcel) => ({ json: { ...parcel, isHeavy: parcel.kilos > 20 } }));
  },
  dropFields({ parcels }) {
    return parcels.map(({ note, size: [width, depth, height = 0], receiver: { mail, ...receiver }, ...rest }) => {
      /** @type {Record<string, unknown>} */
      const row = Object.assign({}, rest, receiver, { width, depth, height });
      if (mail) row.mail = mail;
      else if (note.length > 40) row.note = note;
      delete row.stops;
      return row;
    });
  },
  countByCity({ parcels }) {
    /** @type {Record<string, Record<string, number>>} */
    const cities = {};
    for (const { receiver, state } of parcels) {
      const counts = cities[receiver.city] || (cities[receiver.city] = {});
      counts[state] = (counts[state] ?? 0) + 1;
    }
    return Object.keys(cities).map((city) => {
      const total = Object.values(cities[city] ?? {}).reduce((sum, count) => sum + count, 0);
      return { city, total, ...cities[city] };
    });
  },
  lookUp({ parcels }) {
    const byCode = Object.fromEntries(parcels.map((parcel) => [parcel.code, parcel]));
    /** @type {Record<number, string>} */
    const codes = {};
    parcels.forEach(({ id, code }) => (codes[id * 3] = code));
    return parcels.filter(({ id }) => id in codes && Object.hasOwn(byCode, codes[id] ?? '')).map(({ id }) => codes[id]);
  },
  routes({ parcels }) {
    /** @type {Map<string, Set<number>>} */
    const legs = new Map();
    for (const { id, stops } of parcels) {
      for (const [index, stop] of stops.entries()) {
        const leg = `${stops[index - 1] ?? 'depot'}|${stop}`;
        if (!legs.has(leg)) legs.set(leg, new Set());
        legs.get(leg)?.add(id);
      }
    }
    for (const [leg, ids] of legs) if (ids.has(1)) legs.delete(leg);
    const visited = parcels.map(({ stops }) => [...new Set(stops)]);
    return { visited, legs: Array.from(legs, ([leg, ids]) => ({ leg, parcels: ids.size })) };
  },
  describe({ parcels }) {
    /** @type {(value: unknown) => unknown} */
    const kindOf = (value) => {
      if (Array.isArray(value)) return value.map(kindOf);
      if (value === null || typeof value !== 'object') return typeof value;
      /** @type {Record<string, unknown>} */
      const kinds = {};
      for (const key in value) {
        if (Object.prototype.hasOwnProperty.call(value, key)) kinds[`${key}_kind`] = kindOf(Reflect.get(value, key));
      }
      return kinds;
    };
    return kindOf(structuredClone(parcels));
  },
  loadVans({ parcels }) {
    const waiting = parcels.slice().sort((a, b) => b.kilos - a.kilos);
    /** @type {Parcel[][]} */
    const vans = [];
    while (waiting.length > 0) {
      const van = waiting.splice(0, 2).concat(waiting.pop() ?? []);
      const next = waiting.shift();
      if (next) van.unshift(next);
      vans.push(van);
    }
    const stops = vans.map((van) => van.flatMap((parcel) => parcel.stops));
    const distinct = stops.map((all) => all.filter((stop, index) => all.indexOf(stop) === index));
    return { distinct: distinct.flat().length, insured: vans.filter((van) => van.every((each) => each.isInsured)) };
  },
  pairUp({ parcels }) {
    const returned = parcels.filter(({ state }) => state === 'returned').slice(0, 30);
    return parcels.map(({ receiver, stops, kilos }) => ({
      sameCity: returned.find((other) => other.receiver.city === receiver.city)?.id,
      heavier: returned.findIndex((other) => other.kilos > kilos),
      isOnTheWay: returned.some((other) => stops.includes(other.receiver.city)),
    }));
  },
};
