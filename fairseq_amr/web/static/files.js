// What the editor shows of a file: its own text if that fits, and otherwise its first graphs as PENMAN.
//
// Such an excerpt says so in its first line, which survives edits, undoing and reloads with the text.

import { figure } from "./dom.js";
import { Upload } from "./service.js";

const MOST_BYTES = 800_000;
const MOST_SENT_BYTES = 1_000_000; // with JSON's escapes, within the server's limit on a request
const EXCERPT_GRAPHS = 500;
const EXCERPT_CHARACTERS = 150_000;
const PARQUET = "PAR1";
const HEADING = /^# (?:The first ([\d,]+) of the|All) ([\d,]+) graphs of (.+)$/;

const excerpted = new Map(); // by name

/** Gives `text`, and a `warning` if the reader should know something about it. */
export async function readFile(file, fields, signal) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const gzipped = first === 0x1f && second === 0x8b;
  const stream = gzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
  const bytes = await opening(stream);
  const read = decoded(bytes, file.name);
  const isParquet = read.text.startsWith(PARQUET);
  if (!isParquet && read.text.includes("\0")) throw new Error("it is not a text file");
  const fits = bytes.length <= MOST_BYTES && new Blob([JSON.stringify(read.text)]).size <= MOST_SENT_BYTES;
  return fits && !isParquet ? read : { text: await excerpt(file, fields, signal) };
}

/** What a text's first line says of its file, or null. The `file` itself is gone after a reload. */
export function excerptOf(firstLine) {
  const [, shown, total, name] = firstLine.match(HEADING) ?? [];
  return name ? { shown, total, name, file: excerpted.get(name) } : null;
}

async function excerpt(file, fields, signal) {
  const upload = new Upload(file, fields);
  const texts = [];
  let [room, start, total] = [EXCERPT_CHARACTERS, 0, 0];
  const isFull = () => texts.length >= EXCERPT_GRAPHS || room <= 0;
  while (start !== null && !isFull()) {
    const batch = await upload.entries(start, signal);
    for (const { text, problems } of batch.entries) {
      if (isFull()) break;
      texts.push(text?.trim() || `# Unreadable: ${problems[0].cause}`);
      room -= texts.at(-1).length;
    }
    [start, total] = [batch.next, batch.total];
  }
  if (!texts.length) return "";
  excerpted.set(file.name, file);
  const share = texts.length < total ? `The first ${figure(texts.length)} of the` : "All";
  return `${[`# ${share} ${figure(total)} graphs of ${file.name}`, ...texts].join("\n\n")}\n`;
}

function decoded(bytes, name) {
  try {
    const decoder = new TextDecoder(encodingOf(bytes), { fatal: true });
    return { text: decoder.decode(bytes, { stream: bytes.length > MOST_BYTES }) };
  } catch {
    const text = new TextDecoder("windows-1252").decode(bytes);
    return { text, warning: `${name} is not UTF-8, so it was read as Windows-1252.` };
  }
}

async function opening(stream) {
  const reader = stream.getReader();
  const chunks = [];
  for (let size = 0; size <= MOST_BYTES; size += chunks.at(-1).length) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
  }
  await reader.cancel();
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

function encodingOf([first, second]) {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}
