module.exports = ({ orders, customers }) => {
  const byId = new Map(customers.map((customer) => [customer.id, customer]));
  return orders.map((order) => ({ json: { ...order, customer: byId.get(order.customerId)?.name ?? 'unknown' } }));
};
