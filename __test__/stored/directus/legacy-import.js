module.exports = function ({ latin1Export }) {
  const bytes = Buffer.from(latin1Export, 'base64');
  const rows = new TextDecoder('iso-8859-1').decode(bytes).split(/\r?\n/).filter(Boolean);
  return { rows: rows.map((row) => row.split(';')), forExcel: Buffer.from(rows[0], 'utf16le').toString('hex') };
};
