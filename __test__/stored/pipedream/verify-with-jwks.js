import crypto from 'node:crypto';

export default ({ token, keys }) => {
  const [header, claims, signature] = token.split('.');
  const key = crypto.createPublicKey({ key: keys.rsaJwk, format: 'jwk' });
  const isValid = crypto.createVerify('RSA-SHA256').update(`${header}.${claims}`).verify(key, signature, 'base64url');
  return { isValid, pem: key.export({ type: 'spki', format: 'pem' }) };
};
