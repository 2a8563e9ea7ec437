// Calls to the server. Addresses are relative, so that the page also works under a proxy's prefix.

const PIECE_BYTES = 700_000; // in base64, within the server's limit on a request

export class Refusal extends Error {
  /** `status` is that of HTTP, or 0 if nothing answered. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }

  /** A proxy answers 502 for a server that is down. */
  get isOffline() {
    return this.status === 0 || this.status === 502;
  }
}

export const listModels = async () =>
  (await (await call("health", { signal: AbortSignal.timeout(10_000) })).json()).models;

export const readEntries = async (text, fields, signal) =>
  (await ask("_page/read", { text, ...fields }, signal)).entries;

export const generate = async (graphs, options, signal) =>
  (await ask("generate", { graphs, ...options }, signal)).results;

export const parse = async (text, signal) => (await ask("parse", { text }, signal)).graphs;

export const verify = async (graphs, sentences, signal) =>
  (await ask("verify", { graphs, sentences }, signal)).reports;

/** A file that the server reads for the page, whatever its size and format. */
export class Upload {
  #id = null;

  constructor(file, fields) {
    Object.assign(this, { file, fields });
  }

  /** Some `entries` from `start` on, the `total` in the file, and where the `next` ones start. */
  entries(start, signal) {
    return this.#withId((file) => ask("_page/entries", { file, start, ...this.fields }, signal), signal);
  }

  /** CSV with the file's own columns, and beside each entry its row of `results`. */
  async table(headings, rows) {
    const results = await send(new File(rows.map((row) => `${JSON.stringify(row)}\n`), "results.jsonl"));
    const response = await this.#withId((file) => post("_page/table", { file, results, headings, ...this.fields }));
    return response.blob();
  }

  /** The server forgets old files, and all of them when it restarts. */
  async #withId(request, signal) {
    try {
      if (this.#id) return await request(this.#id);
    } catch (error) {
      if (error.status !== 404) throw error;
    }
    this.#id = await send(this.file, signal);
    return request(this.#id);
  }
}

async function send(blob, signal) {
  let file = null;
  for (let start = 0; start < blob.size || file === null; start += PIECE_BYTES) {
    const piece = await inBase64(blob.slice(start, start + PIECE_BYTES));
    ({ file } = await ask("_page/upload", { name: blob.name, piece, file }, signal));
  }
  return file;
}

function inBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error("The file has changed or gone since it was opened. Open it again."));
    reader.readAsDataURL(blob);
  });
}

const ask = async (address, body, signal) => (await post(address, body, signal)).json();

function post(address, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(address, { method: "POST", headers, body: JSON.stringify(body), signal });
}

async function call(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Refusal("The server does not answer.", 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => null);
  throw new Refusal(body?.error?.cause ?? `The server answered with status ${response.status}.`, response.status);
}
