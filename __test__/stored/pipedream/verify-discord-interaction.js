import { createPublicKey, verify } from 'node:crypto';

export default ({ discord, payload }) => {
  const der = Buffer.concat([Buffer.from('302a300506032b6570032100', 'hex'), Buffer.from(discord.publicKey, 'hex')]);
  const key = createPublicKey({ key: der, format: 'der', type: 'spki' });
  const isSigned = (timestamp) =>
    verify(null, Buffer.from(timestamp + payload), key, Buffer.from(discord.signature, 'hex'));
  return [key.asymmetricKeyType, isSigned(discord.timestamp), isSigned('0')];
};
