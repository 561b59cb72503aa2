module.exports = ({ png }) => {
  const bytes = Buffer.from(png.replace(/^data:image\/\w+;base64,/, ''), 'base64');
  if (bytes.toString('ascii', 1, 4) !== 'PNG') throw new Error('Not a PNG');
  return {
    width: bytes.readUInt32BE(16),
    height: bytes.readUInt32BE(20),
    kilobytes: +(bytes.length / 1024).toFixed(2),
  };
};
