const { format, inspect, isDeepStrictEqual } = require('util');

module.exports = function ({ orders: [before] }) {
  const after = { ...structuredClone(before), status: 'shipped', tracking: { carrier: 'DHL', events: [new Date(0)] } };
  return Object.keys(after)
    .filter((key) => !isDeepStrictEqual(before[key], after[key]))
    .map((key) => format('%s: %j -> %s', key, before[key], inspect(after[key], { depth: null })));
};
