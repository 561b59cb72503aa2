/** @type {import('../records.mjs').Steps} */
export default {
  labels({ parcels }) {
    return parcels.map(({ id, code, kilos, receiver, stops }) => {
      const title = receiver.name.charAt(0).toUpperCase() + receiver.name.slice(1);
      const lines = [`To: ${title}`, receiver.city.toUpperCase().padEnd(14, '.') + String(id).padStart(6, '0')];
      if (stops.length > 1) lines.push(`via ${stops.join(' > ')}`);
      lines.push('-'.repeat(code.length), `${code} (${kilos.toFixed(1)} kg)`);
      return { json: { label: lines.join('\n') } };
    });
  },
  readCodes({ parcels }) {
    return parcels.map(({ code, note, receiver }) => {
      const { serial = '', lane } = /^PK-(?<serial>[\dA-Z]+)-(?<lane>\d{1,2})$/.exec(code)?.groups ?? {};
      const reference = note.match(/ref\s*#(\d+)/i)?.[1];
      const hasMail = /^[\w.+-]+@[a-z\d-]+(\.[a-z]{2,})+$/.test(receiver.mail ?? '');
      return { serial: parseInt(serial, 36), lane: Number(lane), reference, hasMail };
    });
  },
  tidyNotes({ parcels }) {
    return parcels.map(({ note }) =>
      note
        .trim()
        .replace(/\b(?:fragile|damaged|closed)\b/gi, '**$&**')
        .replace(/(\w+) \1\b/g, '$1')
        .replace(/(?<=#)\d+(?=\.)/, (digits) => digits.padStart(5, '0'))
        .replace(/\*\*(.*?)\*\*/g, (_, word) => `<b>${word}</b>`)
        .replaceAll('"', '&quot;')
        .replace(/[^\p{L}\p{N}<>/&;]+/gu, ' ')
        .replace(' the ', ' '),
    );
  },
  searchNotes({ parcels }) {
    const wanted = ['gate code', 'neighbour', 'call', 'πολύ'];
    return parcels.flatMap(({ id, note, code }) => {
      const lower = note.toLowerCase();
      const hits = wanted.filter((phrase) => lower.includes(phrase));
      if (hits.length === 0 || code.endsWith('-0') || lower.startsWith('box')) return [];
      const around = lower.substring(lower.indexOf(hits[0] ?? '') - 5, lower.lastIndexOf(','));
      const long = [...lower.matchAll(/[a-z]{6,}/g)].map((match) => `${match.index}:${match[0]}`);
      return [{ id, around, long, short: lower.match(/\b\w{1,3}\b/g)?.length, parts: note.split(/[,.]\s*/) }];
    });
  },
  initials({ parcels }) {
    return parcels.map(({ note, receiver }) => {
      let shifted = '';
      for (let index = 0; index < note.length; index++) {
        const letter = note[index] ?? '';
        shifted += letter >= 'a' && letter < 'z' ? String.fromCharCode(note.charCodeAt(index) + 1) : letter;
      }
      let vowels = 0;
      for (const letter of receiver.name) if ('aeiou'.includes(letter)) vowels++;
      const initials = note.split(' ').map((word) => word.at(0));
      const plainCity = receiver.city.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
      return { shifted, vowels, initials: initials.join(''), backwards: [...plainCity].toReversed().join('') };
    });
  },
  links({ parcels }) {
    return parcels.map(({ code, receiver, state }) => {
      const pairs = Object.entries({ code, state, city: receiver.city });
      const query = pairs.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join('&');
      return { query, back: query.split('&').map((pair) => decodeURIComponent(pair.split('=')[1] ?? '')) };
    });
  },
  payloads({ parcels }) {
    const bodies = parcels.map((parcel, index) => JSON.stringify(parcel, null, index % 4 ? undefined : 2));
    return bodies.map((body, index) => {
      try {
        return JSON.parse(index % 10 === 2 ? body.slice(0, -1) : body).receiver;
      } catch (error) {
        return { error: String(error) };
      }
    });
  },
  orderByName({ parcels }) {
    const names = parcels.map(({ receiver }) => receiver.name);
    const byCity = parcels.toSorted((a, b) => a.receiver.city.localeCompare(b.receiver.city) || b.id - a.id);
    const byCode = parcels.toSorted((a, b) => (a.code > b.code ? 1 : -1));
    return { names: names.sort(), first: byCity[0], last: byCode.at(-1) };
  },
};
