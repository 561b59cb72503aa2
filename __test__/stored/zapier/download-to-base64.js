module.exports = async ({ api }) => {
  const response = await fetch(`${api}/redirect`);
  const bytes = Buffer.from(await response.arrayBuffer());
  return { redirected: response.redirected, path: new URL(response.url).pathname, file: bytes.toString('base64') };
};
