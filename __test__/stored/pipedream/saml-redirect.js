export default async ({ samlRequest }) => {
  const { inflateRawSync } = await import('node:zlib');
  const { default: querystring } = await import('node:querystring');
  const xml = inflateRawSync(Buffer.from(querystring.parse(samlRequest).SAMLRequest, 'base64')).toString();
  return /ID="([^"]+)"/.exec(xml)[1];
};
