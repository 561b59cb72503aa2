import Papa from 'papaparse';

export default ({ csv }) => {
  const { data, meta } = Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true });
  return { delimiter: meta.delimiter, data, again: Papa.unparse(data.filter((row) => row.total > 10)) };
};
