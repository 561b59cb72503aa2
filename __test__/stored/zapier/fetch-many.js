module.exports = async ({ api }) => {
  const answers = await Promise.allSettled(
    [200, 404, 500].map(async (status) => {
      const response = await fetch(`${api}/status/${status}`);
      if (!response.ok) throw new Error(`${response.status} ${response.statusText}: ${await response.text()}`);
      return response.json();
    }),
  );
  return answers.map((answer) => answer.value ?? answer.reason.message);
};
