const Decimal = require('decimal.js');

module.exports = function ({ orders }) {
  const net = Decimal.sum(...orders.map((order) => order.total));
  const tax = net.times('0.19').toDecimalPlaces(2, Decimal.ROUND_HALF_EVEN);
  return { net, tax, gross: net.plus(tax).toFixed(2), monthly: net.div(12).toSignificantDigits(6) };
};
