const axios = require('axios');

module.exports = async ({ api }) => {
  const all = [];
  let page = 1;
  do {
    const { data } = await axios.get(`${api}/pages`, { params: { page } });
    all.push(...data.items);
    page = data.next;
  } while (page);
  return all;
};
