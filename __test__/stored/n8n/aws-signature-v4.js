const crypto = require('crypto');

const hmac = (key, text, encoding) => crypto.createHmac('sha256', key).update(text, 'utf8').digest(encoding);
const sha256 = (text) => crypto.createHash('sha256').update(text).digest('hex');

module.exports = ({ secret, payload, issuedAt }) => {
  const stamp = new Date(issuedAt * 1000).toISOString().replace(/[:-]|\.\d{3}/g, '');
  const scope = [stamp.slice(0, 8), 'eu-west-1', 's3', 'aws4_request'];
  const request = ['PUT', '/report.json', '', `x-amz-date:${stamp}\n`, 'x-amz-date', sha256(payload)].join('\n');
  const key = scope.reduce((derived, part) => hmac(derived, part), `AWS4${secret}`);
  return hmac(key, ['AWS4-HMAC-SHA256', stamp, scope.join('/'), sha256(request)].join('\n'), 'hex');
};
