import axios from 'axios';
import { setTimeout as sleep } from 'timers/promises';

export default async ({ api }) => {
  const seen = [];
  for (const [attempt, status] of [503, 429, 200].entries()) {
    try {
      return { seen, data: (await axios(`${api}/status/${status}`)).data };
    } catch (error) {
      if (!axios.isAxiosError(error)) throw error;
      seen.push([error.code, error.message, error.response.headers['retry-after']]);
      await sleep(2 ** attempt);
    }
  }
  throw new Error('Gave up');
};
