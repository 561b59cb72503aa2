// One table of requests, through the real axios and through the guest's, against one server.
import { expect, test, vi } from 'vitest';
import { errorOf, run } from '../support/api.mjs';
import { echoServer } from '../support/echo-server.mjs';
import { everything, expectSameExpressions, inGuest } from '../support/modules.mjs';

const { origin, closed } = await echoServer();
const options = { http: { allow: [origin] }, messages: true };
const prelude = `const origin = '${origin}', Form = require('form-data');
  const axios = require('axios').create({ baseURL: origin, proxy: false });
  const { CancelToken, isCancel, isAxiosError } = require('axios');
  const filled = (form, ...entries) => (entries.forEach((entry) => form.append(...entry)), form);
  const sent = async (response) => (await response).data;
  const got = (response) => response.then(
    ({ status, statusText, headers, data, request }) =>
      [status, statusText, data, request.path, ['content-encoding', 'set-cookie', 'x-a'].map((name) => headers[name])],
    (error) => [error.name, error.code, error.message, error.status, error.response?.status > 200 && error.response.data, isAxiosError(error), isCancel(error)],
  )`;

const same = (expressions) => expectSameExpressions(prelude, expressions, options);

test('what is sent', () =>
  same(
    [
      'axios.get("/a b/é?x=1#no", { params: { q: "it\'s [я]", list: [1, 2], deep: { a: null, b: new Date(0) } } })',
      'axios.get("/", { params: new URLSearchParams("a=1&a=2"), adapter: "http" })',
      'axios.post("/", { a: "я" })',
      'axios.post("/")',
      'axios.put("/", "text")',
      'axios.patch("/", Buffer.from([0, 255]))',
      'axios.post("/", Uint8Array.of(1, 2))',
      'axios.delete("/", { data: { id: 1 } })',
      'axios.post("/", new URLSearchParams({ k: "v w" }))',
      'axios.post("/", { a: [1, { b: 2 }], c: Buffer.from("x") }, { headers: { "Content-Type": "application/x-www-form-urlencoded" } })',
      'axios.post("/", new Blob(["a"], { type: "text/csv" }))',
      'axios.get("/", { headers: { "X-List": ["a", "b"], "X-Number": 5, "X-Off": false, "X-Text": "éя\\n", "User-Agent": null } })',
      'axios.get("/", { auth: { username: "u", password: "я" }, headers: { authorization: "other" } })',
      'axios.get(origin.replace("//", "//u%40:100%@"), { headers: { Authorization: "other" } })',
      'axios.get(origin.replace("//", "//u:p@") + "/redirect/302")',
      'axios.post("/redirect/307", "kept", { auth: { username: "u" } })',
      'axios.post("/redirect/301", "dropped")',
      'axios.put("/redirect/303", "dropped")',
      'axios.put("/redirect/302", "kept")',
    ].map((call) => `sent(${call})`),
  ));

test('multipart, in all its forms', () =>
  same([
    ...[
      'axios.post("/", filled(new FormData(), ["a", "я\\nb"], ["f\\"", new Blob([Uint8Array.of(0, 255)])], ["g", new File(["x"], "é.csv", { type: "text/csv" })]))',
      'axios.post("/", filled(new FormData(), ["a", 1]), { headers: { "Content-Type": "multipart/form-data" } })',
      'axios.post("/", filled(new FormData(), ["a[b]", 1]), { headers: { "Content-Type": "application/json" } })',
      'axios.post("/", filled(new Form(), ["a", "я\\n"], ["n", 5], ["f", Buffer.from([0, 255])], ["g", Buffer.from("x"), "dir/a.PDF"]))',
      'axios.post("/", filled(Form(), ["a", Form() instanceof Form && "yes"]))',
      'axios.post("/", filled(new Form(), ["a", "{}", { contentType: "application/json" }], ["b", "x", { filepath: "a/../b/c.png", header: { "X-A": "1" } }]))',
      '((form) => axios.post("/", form, { headers: form.getHeaders({ "X-A": "1" }) }))(filled(new Form(), ["a", "b", { filename: "a\\".json" }]))',
      '((form) => axios.post("/", form.getBuffer(), { headers: { ...form.getHeaders(), "content-length": form.getLengthSync() } }))(filled(new Form(), ["a", "b"]))',
      'axios.post("/redirect/308", filled(new Form(), ["a", "b"]))',
      'axios.postForm("/", { a: 1, t: true, list: [1, 2], deep: { b: "c" }, "json{}": { d: 1 }, file: Buffer.from("x"), bytes: Uint8Array.of(1) })',
      'axios.post("/", { a: "b" }, { headers: { "Content-Type": "multipart/form-data" } })',
      'axios.post("/", require("axios").toFormData({ a: [1] }))',
      'axios.post("/", require("axios").toFormData({ a: new Blob(["x"]) }, new FormData()))',
    ].map((call) => `sent(${call})`),
    'new Promise((resolve) => filled(new Form(), ["я", "é"]).getLength((...args) => resolve(args)))',
    'new Form().append("a", [1])',
  ]));

test('what comes back', () =>
  same([
    ...[
      ...[201, 204, 304, 404, 500].map((status) => `axios.get("/status/${status}")`),
      'axios.get("/status/404", { validateStatus: null, responseType: "text" })',
      ...['gzip', 'deflate', 'raw', 'br', 'broken'].map((name) => `axios.get("/encoded/${name}")`),
      'axios.head("/encoded/gzip")',
      'axios.get("/encoded/raw", { decompress: false, responseType: "arraybuffer" })',
      'axios.get("/bytes/efbbbf31")',
      'axios.get("/bytes/e9ff", { responseEncoding: "latin1" })',
      'axios.get("/bytes/7b", { responseType: "json", transitional: { silentJSONParsing: false } }).catch((error) => Promise.reject({ code: error.code }))',
      'axios.get("/cookies")',
      'axios.get("/redirect/302", { maxRedirects: 0 })',
      'axios.get("/loop", { maxRedirects: 2 })',
      'axios.get("/reset")',
      'axios.get("/cut")',
      'axios.get("/status/200", { maxContentLength: 3 })',
      'axios.post("/", "four", { maxBodyLength: 3 })',
      'axios.post("/", 5, { transformRequest: [] })',
      'require("axios").get("no/origin")',
    ].map((call) => `got(${call})`),
    '(await axios.get("/redirect/302")).request.res.responseUrl',
    'new Promise((resolve) => axios.get("/bytes/0102", { onDownloadProgress: ({ loaded }) => resolve(loaded) }))',
  ]));

test('timeouts and cancelling', () =>
  same(
    [
      'axios.get("/hang", { timeout: 30 })',
      'axios.get("/hang", { timeout: "30", timeoutErrorMessage: "slow", transitional: { clarifyTimeoutError: true } })',
      'axios.get("/stall", { timeout: 200 })',
      'axios.get("/drip", { timeout: 1000 })',
      'axios.get("/hang", { signal: AbortSignal.timeout(30) })',
      'axios.get("/hang", { signal: AbortSignal.abort() })',
      'axios.get("/hang", { cancelToken: new CancelToken((cancel) => setTimeout(cancel, 30, "enough")) })',
    ].map((call) => `got(${call})`),
  ));

test('cancelling drops the connection while the run goes on', async () => {
  const hostFunctions = { untilClosed: () => vi.waitUntil(() => closed.includes('/hang/mine'), 20_000) };
  const probe = async (url) => {
    await require('axios')
      .get(url, { signal: AbortSignal.timeout(500) })
      .catch(() => {});
    await globalThis.host.untilClosed();
    return 'closed';
  };
  expect(await inGuest(probe, [`${origin}/hang/mine`], { ...options, hostFunctions })).toEqual(['closed']);
});

test.each([
  'axios.get(inputs + "/status/500")',
  'axios(inputs + "/reset")',
  'axios.create({ timeout: 20 }).postForm(inputs + "/hang", { a: 1 })',
  'axios.get("nonsense")',
  'fetch(inputs + "/reset")',
])('an uncaught failure has the line of its call: %s', async (call) => {
  const text = `const axios = require('axios');\nawait axios.get(inputs);\nawait ${call};`;
  const error = await errorOf(run(text, { ...everything, http: options.http, inputs: origin }));
  expect(error).toMatchObject({ line: 3, stack: expect.stringContaining('code.js:3:') });
});
