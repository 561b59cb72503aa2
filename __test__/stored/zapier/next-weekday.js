const dayjs = require('dayjs');
const utc = require('dayjs/plugin/utc');
const timezone = require('dayjs/plugin/timezone');

dayjs.extend(utc);
dayjs.extend(timezone);

module.exports = ({ orders }) =>
  orders.map(({ placedAt }) => {
    const local = dayjs(placedAt).tz('Australia/Sydney');
    return local.add([1, 1, 1, 1, 1, 3, 2][local.day()], 'day').format('ddd YYYY-MM-DD');
  });
