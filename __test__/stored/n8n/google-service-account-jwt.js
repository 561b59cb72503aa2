const crypto = require('crypto');

const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');

module.exports = async ({ keys, issuedAt }) => {
  const claims = { iss: 'robot@example.com', scope: 'sheets', iat: issuedAt, exp: issuedAt + 3600 };
  const unsigned = `${encode({ alg: 'RS256', typ: 'JWT' })}.${encode(claims)}`;
  const signer = crypto.createSign('RSA-SHA256');
  signer.update(unsigned);
  signer.end();
  return { assertion: `${unsigned}.${signer.sign(keys.rsaPrivate.replace(/\\n/g, '\n'), 'base64url')}` };
};
