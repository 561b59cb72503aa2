const crypto = require('crypto');

const escape = (text) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

module.exports = ({ secret, issuedAt }) => {
  const fields = {
    oauth_consumer_key: 'key',
    oauth_nonce: 'n0nce',
    oauth_timestamp: issuedAt,
    status: "It's live (finally)!",
  };
  const pairs = Object.keys(fields)
    .sort()
    .map((key) => `${key}=${escape(fields[key])}`);
  const base = ['POST', escape('https://api.example.com/statuses'), escape(pairs.join('&'))].join('&');
  return `OAuth oauth_signature="${escape(
    crypto
      .createHmac('sha1', `${escape(secret)}&`)
      .update(base)
      .digest('base64'),
  )}"`;
};
