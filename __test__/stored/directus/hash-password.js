const { pbkdf2Sync, scrypt } = require('crypto');
const util = require('util');

module.exports = async function ({ secret }) {
  const salt = Buffer.from('0011223344556677', 'hex');
  const modern = await util.promisify(scrypt)(secret, salt, 32, { N: 1024 });
  return {
    legacy: `pbkdf2_sha256$1000$${pbkdf2Sync(secret, salt, 1000, 32, 'sha256').toString('base64')}`,
    modern: modern.toString('hex'),
  };
};
