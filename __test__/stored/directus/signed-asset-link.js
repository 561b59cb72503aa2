const { createHmac, hkdfSync } = require('crypto');

module.exports = function ({ secret, issuedAt }) {
  const key = Buffer.from(hkdfSync('sha256', secret, 'assets', 'links', 32));
  const link = new URL('https://cms.example.com/assets/a b.png?width=300');
  link.searchParams.set('expires', issuedAt + 600);
  link.searchParams.sort();
  link.searchParams.append(
    'sig',
    createHmac('sha256', key)
      .update(link.pathname + link.search)
      .digest('base64url'),
  );
  return link;
};
