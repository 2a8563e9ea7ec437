// The text of a file, however it was saved.

const MOST_BYTES = 800_000; // leaves room for JSON's escapes within the server's limit

/** Gives `text`, and in `notes` whatever the reader should know about it. */
export async function readFile(file) {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const gzipped = first === 0x1f && second === 0x8b;
  const stream = gzipped ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
  const bytes = await opening(stream);
  const cut = bytes.length > MOST_BYTES;
  const notes = [];
  let text;
  try {
    const decoder = new TextDecoder(encodingOf(bytes), { fatal: true });
    text = decoder.decode(bytes.subarray(0, MOST_BYTES), { stream: cut });
  } catch {
    text = new TextDecoder("windows-1252").decode(bytes.subarray(0, MOST_BYTES));
    notes.push(`${file.name} is not UTF-8, so it was read as Windows-1252.`);
  }
  if (text.includes("\0")) throw new Error("it is not a text file");
  text = text.replace(/\r\n?/g, "\n");
  if (cut) {
    text = text.slice(0, [text.lastIndexOf("\n\n"), text.lastIndexOf("\n")].find((at) => at > 0));
    notes.push(`This is the start of ${file.name}. For all of it, use fairseq-amr generate.`);
  }
  return { text, notes };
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
