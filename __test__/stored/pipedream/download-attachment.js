import axios from 'axios';

export default async ({ api }) => {
  const { data, headers } = await axios({ url: `${api}/file`, responseType: 'arraybuffer' });
  const [, fileName] = /filename="(.+)"/.exec(headers['content-disposition']);
  return {
    json: { isBuffer: Buffer.isBuffer(data) },
    binary: {
      file: { data: data.toString('base64'), mimeType: headers['content-type'], fileName, fileSize: data.length },
    },
  };
};
