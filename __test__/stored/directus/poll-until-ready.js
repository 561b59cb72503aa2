module.exports = function () {
  const states = ['queued', 'rendering', 'ready'];
  const seen = [];
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(reject, 20_000, new Error('Not ready in time'));
    const poll = setInterval(() => {
      seen.push(states.shift());
      if (seen.at(-1) !== 'ready') return;
      clearInterval(poll);
      clearTimeout(deadline);
      resolve(seen);
    }, 1);
  });
};
