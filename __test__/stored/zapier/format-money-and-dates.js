module.exports = ({ orders }) =>
  orders.map(({ total, placedAt }) => ({
    amount: new Intl.NumberFormat('de-DE', { style: 'currency', currency: 'EUR' }).format(total),
    day: new Date(placedAt).toLocaleDateString('en-US', {
      timeZone: 'America/Chicago',
      weekday: 'long',
      month: 'short',
      day: 'numeric',
    }),
  }));
