const _ = require('lodash');

module.exports = ({ orders }) =>
  _(orders)
    .groupBy('status')
    .map((rows, status) => ({
      status: _.startCase(status),
      total: _.round(_.sumBy(rows, 'total'), 2),
      top: _.maxBy(rows, 'total').id,
    }))
    .orderBy(['total'], ['desc'])
    .value();
