const crypto = require('crypto');

module.exports = function ({ secret, customers }) {
  const key = crypto.createHash('sha256').update(secret).digest();
  const iv = Buffer.alloc(16, 7);
  const cipher = crypto.createCipheriv('aes-256-cbc', key, iv);
  const stored = cipher.update(customers[1].name, 'utf8', 'hex') + cipher.final('hex');
  const decipher = crypto.createDecipheriv('aes-256-cbc', key, iv);
  return { stored, read: decipher.update(stored, 'hex', 'utf8') + decipher.final('utf8') };
};
