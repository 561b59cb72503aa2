const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

module.exports = async ({ orders }) => {
  const batches = [];
  for (let start = 0; start < orders.length; start += 2) {
    batches.push(orders.slice(start, start + 2).map((order) => order.id));
    await sleep(2);
  }
  return batches;
};
