// A Code node, as a workflow's user would type it.
interface Order {
  id: string;
  placedAt: string;
  customer: { email: string };
  items: { sku: string; warehouse: string; quantity: number; price: number }[];
}

export default function ship({ order }: { order: Order }, utils: CodeNode.Utils) {
  const total = order.items.reduce((sum, item) => sum + item.quantity * item.price, 0);
  const parcels = Object.entries(utils.groupBy(order.items, 'warehouse'));
  console.log(`order ${order.id} ships in ${parcels.length} parcels`);
  return {
    customer: utils.hash(order.customer.email.toLowerCase()).slice(0, 12),
    total: total.toLocaleString('de-DE', { style: 'currency', currency: 'EUR' }),
    shipBy: utils.dayjs(order.placedAt).tz('Europe/Berlin').add(2, 'day').format('YYYY-MM-DD'),
    parcels: parcels.map(([warehouse, items]) => ({ warehouse, items: utils.pick(items, 'sku', 'quantity') })),
  };
}
