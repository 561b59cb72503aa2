const url = require('url');
const querystring = require('querystring');

module.exports = ({ link }) => {
  const { hostname, pathname, query } = url.parse(link, true);
  const kept = Object.fromEntries(Object.entries(query).filter(([key]) => !key.startsWith('utm_')));
  return { hostname, source: query.utm_source, clean: `${pathname}?${querystring.stringify(kept)}` };
};
