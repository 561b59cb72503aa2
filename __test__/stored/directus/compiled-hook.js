'use strict';
Object.defineProperty(exports, '__esModule', { value: true });
const node_crypto_1 = require('node:crypto');
const importDefault = (loaded) => (loaded && loaded.__esModule ? loaded : { default: loaded });
const dayjs_1 = importDefault(require('dayjs'));

exports.default = async ({ orders }) =>
  orders.map((order) => ({
    etag: (0, node_crypto_1.createHash)('sha1').update(JSON.stringify(order)).digest('base64'),
    month: (0, dayjs_1.default)(order.placedAt).format('YYYY-MM'),
  }));
