class InvalidPayloadError extends Error {
  name = 'InvalidPayloadError';
  status = 400;
}

module.exports = async function ({ orders }) {
  const seen = new Set();
  for (const { customerId } of orders) {
    if (seen.has(customerId)) throw new InvalidPayloadError(`Customer ${customerId} already has an order`);
    seen.add(customerId);
  }
};
