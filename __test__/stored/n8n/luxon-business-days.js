const { DateTime, Interval } = require('luxon');

module.exports = ({ orders }) =>
  orders.map(({ placedAt }) => {
    const placed = DateTime.fromISO(placedAt, { zone: 'America/New_York' });
    let due = placed;
    for (let left = 3; left > 0;) {
      due = due.plus({ days: 1 });
      if (due.weekday < 6) left--;
    }
    return [
      due.toISO(),
      due.setLocale('fr').toFormat('cccc d LLLL'),
      Interval.fromDateTimes(placed, due).length('hours'),
    ];
  });
