module.exports = () => {
  const names = 'Desk, Lamp ,Chair'.split(',').map((name) => name.trim());
  const prices = '120.5,19.99,80'.split(',').map(Number);
  const lines = names.map((name, index) => `${name.padEnd(8, '.')}${prices[index].toFixed(2).padStart(8)}`);
  return { text: lines.join('\n'), total: prices.reduce((sum, price) => sum + price).toLocaleString('en-GB') };
};
