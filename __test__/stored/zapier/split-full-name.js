module.exports = ({ customers }) =>
  customers.map(({ name }) => {
    const [first, ...rest] = name.trim().split(/\s+/);
    return {
      first,
      last: rest.join(' '),
      initials: [first, ...rest].map((part) => part[0].toLocaleUpperCase('tr')).join(''),
    };
  });
