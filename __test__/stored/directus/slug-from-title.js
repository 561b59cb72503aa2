module.exports = function ({ customers }) {
  return customers.map(({ name }) =>
    name
      .normalize('NFKD')
      .replace(/\p{Diacritic}/gu, '')
      .toLowerCase()
      .trim()
      .replace(/[^a-z\d]+/g, '-'),
  );
};
