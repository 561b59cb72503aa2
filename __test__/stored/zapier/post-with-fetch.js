module.exports = async ({ api, customers }) => {
  const response = await fetch(`${api}/echo`, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/json',
      Authorization: `Basic ${Buffer.from('zap:s3cret').toString('base64')}`,
    },
    body: JSON.stringify(customers[0]),
  });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return { type: response.headers.get('content-type'), echoed: await response.json() };
};
