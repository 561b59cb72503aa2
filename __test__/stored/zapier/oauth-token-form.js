module.exports = async ({ api, secret }) => {
  const form = new URLSearchParams({ grant_type: 'client_credentials', client_secret: secret, scope: 'read write' });
  const response = await fetch(new URL('/echo', api), { method: 'POST', body: form });
  return response.json();
};
