const crypto = require('crypto');

module.exports = ({ keys, flow }) => {
  const aesKey = crypto.privateDecrypt(
    {
      key: crypto.createPrivateKey(keys.rsaPrivate),
      padding: crypto.constants.RSA_PKCS1_OAEP_PADDING,
      oaepHash: 'sha256',
    },
    Buffer.from(flow.key, 'base64'),
  );
  const data = Buffer.from(flow.data, 'base64');
  const iv = Buffer.from(flow.iv, 'base64');
  const decipher = crypto.createDecipheriv('aes-128-gcm', aesKey, iv);
  decipher.setAuthTag(data.subarray(-16));
  const request = JSON.parse(Buffer.concat([decipher.update(data.subarray(0, -16)), decipher.final()]).toString());

  const flipped = [];
  for (const [, byte] of iv.entries()) flipped.push(~byte);
  const cipher = crypto.createCipheriv('aes-128-gcm', aesKey, Buffer.from(flipped));
  const reply = Buffer.concat([cipher.update('{"status":"active"}', 'utf-8'), cipher.final(), cipher.getAuthTag()]);
  return { request, reply: reply.toString('base64') };
};
