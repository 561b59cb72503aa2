import axios from 'axios';
import FormData from 'form-data';

export default async ({ api, png }) => {
  const form = new FormData();
  form.append('title', 'Größe');
  form.append('file', Buffer.from(png.split(',')[1], 'base64'), { filename: 'chart.png', contentType: 'image/png' });
  const { data } = await axios.post(`${api}/echo`, form, {
    headers: { ...form.getHeaders(), Authorization: 'Bearer xoxb' },
  });
  return [data.authorization, data.parts];
};
