const zlib = require('zlib');

module.exports = ({ gzippedLogs }) => {
  const { logEvents } = JSON.parse(zlib.gunzipSync(Buffer.from(gzippedLogs, 'base64')).toString('utf8'));
  return logEvents
    .filter(({ message }) => /ERROR/.test(message))
    .map(({ timestamp, message }) => [new Date(timestamp), message]);
};
