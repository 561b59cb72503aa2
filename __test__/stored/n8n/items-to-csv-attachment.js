const quote = (value) => (/[",\n]/.test(String(value)) ? `"${String(value).replace(/"/g, '""')}"` : value);

module.exports = function ({ customers }) {
  const columns = Object.keys(customers[0]);
  const csv = [columns, ...customers.map((row) => columns.map((column) => row[column] ?? ''))]
    .map((row) => row.map(quote).join(','))
    .join('\r\n');
  const file = Buffer.from('\ufeff' + csv, 'utf8');
  return {
    json: { rows: customers.length },
    binary: {
      data: { data: file.toString('base64'), mimeType: 'text/csv', fileName: 'customers.csv', fileSize: file.length },
    },
  };
};
