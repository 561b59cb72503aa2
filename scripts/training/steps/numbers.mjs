/** @type {import('../records.mjs').Steps} */
export default {
  postage({ parcels }) {
    return parcels.map(({ kilos, size, isInsured }) => {
      const billed = Math.max(kilos, Math.ceil(size.reduce((volume, side) => volume * side, 1) / 5000));
      const price = Math.round((4.9 + Math.sqrt(billed) * 1.07 ** size.length + (isInsured ? 2.5 : 0)) * 100) / 100;
      const change = Math.abs(parseFloat(price.toFixed(0)) - price) % 0.05;
      return { price, change, longest: Math.max(...size), text: `${price} EUR`, isWhole: Number.isInteger(price) };
    });
  },
  shares({ parcels }) {
    const states = new Set(parcels.map(({ state }) => state));
    const shares = new Map();
    for (const { id, receiver } of parcels.slice(0, 40)) {
      const kilos = parcels.reduce((sum, other) => sum + (other.receiver.city === receiver.city ? other.kilos : 0), 0);
      for (const state of states) shares.set(`${id} ${state}`, kilos / states.size);
    }
    let total = 0;
    shares.forEach((share) => (total += share));
    for (const share of shares.values()) total -= share / 2;
    return { total, keys: [...shares.keys()] };
  },
  spread({ parcels }) {
    const weights = new Float64Array(parcels.map(({ kilos }) => kilos)).sort();
    const bins = Array(40).fill(0);
    let logs = 0;
    for (let index = 0; index < weights.length; index++) {
      const kilos = weights[index] ?? 0;
      bins[Math.floor(kilos)] += 1;
      logs += Math.log(1 + kilos) * Math.cos(index) + Math.exp(-kilos) * Math.sin(kilos);
    }
    return { bins, logs, middle: Array.from(weights.subarray(weights.length >> 1).slice(0, 5)) };
  },
  checksums({ parcels }) {
    return parcels.map(({ code, id }) => {
      const bytes = Uint8Array.from(code, (letter) => letter.charCodeAt(0));
      let sum = 0x811c9dc5;
      for (const byte of bytes) sum = (Math.imul(sum ^ byte, 16777619) + (sum << 3)) >>> 0;
      const serial = (BigInt(sum) * 1_000_003n ** 2n + BigInt(id)) % 999_999_999_989n;
      return { hex: sum.toString(16), serial: serial.toString(), word: new DataView(bytes.buffer).getUint16(2) };
    });
  },
  deliveryDays({ parcels }) {
    const now = Date.now();
    return parcels.map(({ sentAt, stops }) => {
      const due = new Date(sentAt);
      due.setDate(due.getDate() + stops.length + (due.getDay() === 6 ? 2 : 0));
      due.setHours(17, 0, 0, 0);
      const month = `${due.getFullYear()}/${due.getMonth() + 1}`;
      return { due, month, day: due.toISOString().split('T')[0], hoursLate: Math.trunc((now - due.getTime()) / 36e5) };
    });
  },
  reminders({ parcels }, { dayjs }) {
    return parcels.slice(0, 300).map(({ sentAt, id }) => {
      const sent = dayjs(sentAt);
      const reminder = sent.subtract(id % 5, 'week').endOf('month');
      return {
        at: reminder.format('YYYY/MM/DD HH:mm'),
        days: reminder.diff(sent, 'day'),
        isPast: sent.isAfter(reminder),
      };
    });
  },
  receipts({ parcels }) {
    const euros = new Intl.NumberFormat('fr-FR', { style: 'currency', currency: 'EUR' });
    const days = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });
    return parcels.map(({ kilos, sentAt }) => {
      const sent = new Date(sentAt);
      return [euros.format(kilos * 99), (kilos * 1000).toLocaleString(), days.format(sent), sent.toLocaleTimeString()];
    });
  },
};
