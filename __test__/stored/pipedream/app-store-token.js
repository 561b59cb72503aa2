import { createPrivateKey, createPublicKey, sign, verify } from 'crypto';

export default ({ keys, issuedAt }) => {
  const parts = [
    { alg: 'ES256', kid: 'K1' },
    { iss: 'team', exp: issuedAt + 1200 },
  ];
  const unsigned = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const key = createPrivateKey(keys.ecPrivate);
  const signature = sign('sha256', Buffer.from(unsigned), { key, dsaEncoding: 'ieee-p1363' });
  const isValid = verify(
    'sha256',
    Buffer.from(unsigned),
    { key: createPublicKey(key), dsaEncoding: 'ieee-p1363' },
    signature,
  );
  return { unsigned, bytes: signature.length, isValid };
};
