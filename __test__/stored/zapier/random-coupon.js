const { randomBytes, randomInt, randomUUID } = require('crypto');

module.exports = () => {
  const coupon = Array.from({ length: 8 }, () => 'ABCDEFGHJKMNPQRSTUVWXYZ'[randomInt(23)]).join('');
  return [
    /^[A-Z]{8}$/.test(coupon),
    randomBytes(12).toString('hex').length,
    /^[\da-f-]{14}4[\da-f-]{21}$/.test(randomUUID()),
  ];
};
