module.exports = async ({ api, csv }) => {
  const form = new FormData();
  form.append('channel', 'reports');
  form.append('file', new Blob([csv], { type: 'text/csv' }), 'orders.csv');
  const response = await fetch(`${api}/echo`, { method: 'POST', body: form });
  return (await response.json()).parts;
};
