// Keeps the user's work in the browser. Each tab has its own, and a new tab starts from the latest.

const KEY = "fairseq-amr:1"; // raise the number when what is kept changes its shape
const STORES = ["sessionStorage", "localStorage"];

export function recall() {
  for (const store of STORES) {
    try {
      const kept = JSON.parse(window[store].getItem(KEY));
      if (kept) return kept;
    } catch {
      // The browser forbids storage, so the page starts afresh.
    }
  }
  return {};
}

/** Keeps the first of `versions` that there is room for, and tells whether there was one. */
export function keep(...versions) {
  const [isKept] = STORES.map((store) => versions.some((version) => stored(store, version)));
  return isKept;
}

function stored(store, version) {
  try {
    window[store].setItem(KEY, JSON.stringify(version));
    return true;
  } catch {
    return false;
  }
}
