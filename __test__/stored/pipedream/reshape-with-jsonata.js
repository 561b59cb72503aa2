import jsonata from 'jsonata';

export default (params) =>
  jsonata('orders{ status: { "count": $count(id), "sum": $round($sum(total), 1) } }').evaluate(params);
