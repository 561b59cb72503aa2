const crypto = require('crypto');

module.exports = ({ customers }) =>
  customers
    .filter((customer) => customer.email)
    .map(({ email }) => email.trim().toLowerCase())
    .map((email) => ({
      em: crypto.createHash('sha256').update(email).digest('hex'),
      subscriber: crypto.createHash('md5').update(email).digest('hex'),
    }));
