const axios = require('axios');

module.exports = async function ({ api }) {
  const params = { filter: { status: { _in: ['paid', 'open'] } }, fields: ['id', 'customer.*'], limit: -1 };
  const { data, status } = await axios.get(`${api}/echo`, { params, auth: { username: 'admin', password: 'pä55' } });
  return { status, url: data.url, authorization: data.authorization };
};
