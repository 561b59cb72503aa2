export default (_inputs: unknown, utils: CodeNode.Utils): string =>
  utils.dayjs('2024-01-31').add(1, 'month').format('YYYY-MM-DD');
