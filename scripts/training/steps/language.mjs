/** @typedef {import('../records.mjs').Parcel} Parcel */

/** @type {import('../records.mjs').Steps} */
export default {
  classes({ parcels }) {
    class Load {
      #kilos;
      constructor(/** @type {number} */ kilos) {
        this.#kilos = kilos;
      }
      get kilos() {
        return this.#kilos;
      }
      set kilos(kilos) {
        this.#kilos = Math.max(0, kilos);
      }
      fee() {
        return this.kilos * 0.4;
      }
    }
    class InsuredLoad extends Load {
      claims = 0;
      /** @override */
      fee() {
        return super.fee() + ++this.claims;
      }
    }
    return parcels.map(({ kilos, isInsured }) => {
      const load = isInsured ? new InsuredLoad(kilos) : new Load(kilos);
      load.kilos -= 0.5;
      return { fee: load.fee(), isInsured: load instanceof InsuredLoad };
    });
  },
  callbacks({ parcels }) {
    /** @type {(limit: number, parcel: Parcel) => boolean} */
    const isUnder = (limit, parcel) => parcel.kilos < limit;
    /** @type {(...tests: ((parcel: Parcel) => boolean)[]) => (parcel: Parcel) => number} */
    const countOf =
      (...tests) =>
      (parcel) =>
        tests.filter((test) => test(parcel)).length;
    function total() {
      return Array.prototype.reduce.call(arguments, (sum, each) => Number(sum) + each, 0);
    }
    return parcels.map((parcel) => {
      const count = countOf(isUnder.bind(null, 10), (each) => isUnder.apply(null, [parcel.id, each]));
      return [count(parcel), Reflect.apply(total, null, parcel.size)];
    });
  },
  checks({ parcels }) {
    const outcomes = [];
    for (const parcel of parcels) {
      let outcome = 'unknown';
      try {
        switch (parcel.state) {
          case 'lost':
            throw new RangeError(`parcel ${parcel.code} is lost`);
          case 'packed':
          case 'sent':
            outcome = parcel.receiver.mail?.endsWith('.example') ? 'notify' : 'wait';
            break;
          default:
            outcome = 'done';
        }
      } catch (error) {
        outcome = error instanceof Error ? error.message : 'failed';
      } finally {
        outcomes.push({ id: parcel.id, outcome });
      }
    }
    return outcomes;
  },
  generators({ parcels }) {
    /** @type {(parcel: Parcel) => Generator<string>} */
    function* stopsOf(parcel) {
      yield* parcel.stops;
      yield parcel.receiver.city;
    }
    return parcels.map((parcel) => {
      const [first, ...others] = stopsOf(parcel);
      return { first, others };
    });
  },
  async promises({ parcels }) {
    /** @type {(parcel: Parcel) => Promise<number>} */
    const weigh = async (parcel) => (await Promise.resolve(parcel)).kilos;
    /** @type {(kilos: number) => Promise<string>} */
    const book = (kilos) => new Promise((resolve, reject) => (kilos < 38 ? resolve('booked') : reject(kilos)));
    let total = 0;
    for (const parcel of parcels) total += await weigh(parcel);
    const bookings = parcels.map((parcel) => weigh(parcel).then(book).catch(String));
    return { total, bookings: await Promise.all(bookings) };
  },
  cycles({ parcels }) {
    /** @typedef {{ parcel: Parcel, previous?: Link, next?: Link }} Link */
    const seen = new WeakMap();
    let longest = 0;
    for (let start = 0; start < parcels.length; start++) {
      /** @type {Link | undefined} */
      let last;
      for (const parcel of parcels.slice(start, start + 8)) {
        /** @type {Link} */
        const link = { parcel, previous: last };
        if (last) last.next = link;
        seen.set(parcel, (seen.get(parcel) ?? 0) + 1);
        last = link;
      }
      longest = Math.max(longest, seen.get(last?.parcel ?? {}));
    }
    return longest;
  },
};
