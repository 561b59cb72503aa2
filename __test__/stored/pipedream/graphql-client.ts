import axios, { AxiosInstance } from 'axios';

interface Params {
  api: string;
  secret: string;
}

class Client {
  private readonly http: AxiosInstance;

  constructor(
    baseURL: string,
    private readonly token: string,
  ) {
    this.http = axios.create({ baseURL, timeout: 20_000 });
    this.http.interceptors.request.use((config) => {
      config.headers.Authorization = `Bearer ${this.token}`;
      return config;
    });
  }

  async query<T>(query: string, variables: object): Promise<T> {
    return (await this.http.post<T>('/echo', { query, variables })).data;
  }
}

export default ({ api, secret }: Params) =>
  new Client(api, secret).query('query ($id: ID!) { issue(id: $id) { title } }', { id: 7 });
