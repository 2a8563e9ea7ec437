// Calls to the server. Addresses are relative, so that the page also works under a proxy's prefix.

export const listModels = async () => (await call("health")).models;

export const readEntries = async (text) => (await post("_page/read", { text })).entries;

export const generate = async (penman, options, signal) =>
  (await post("generate", { graphs: [penman], ...options }, signal)).results[0].nbest;

function post(address, body, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(address, { method: "POST", headers, body: JSON.stringify(body), signal });
}

async function call(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer. Is fairseq-amr serve still running?");
  });
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw new Error(body?.error?.cause ?? `The server answered with status ${response.status}.`);
}
