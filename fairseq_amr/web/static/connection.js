// Waits for the server, at the start and whenever it has gone.

import { byId } from "./dom.js";
import { listModels } from "./service.js";

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 5000;

let onConnected;
let isTrying = false;

/** `listener` gets the names of the models, each time that the server is found. */
export function start(listener) {
  onConnected = listener;
  connect();
}

/** To be told of every failed request. Tells whether the server has gone. */
export function noticeFailure(error) {
  if (error.isOffline && !isTrying) retry(FIRST_WAIT_MS);
  return Boolean(error.isOffline);
}

async function connect(wait = FIRST_WAIT_MS) {
  isTrying = true;
  const names = await listModels().catch(() => null);
  if (!names) return retry(wait);
  isTrying = false;
  byId("offline").hidden = true;
  onConnected(names);
}

function retry(wait) {
  isTrying = true;
  byId("offline").hidden = false;
  setTimeout(connect, wait, Math.min(2 * wait, LONGEST_WAIT_MS));
}
