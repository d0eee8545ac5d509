// What this browser remembers. Storage may be full or forbidden, and nothing depends on it.
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(`wyps/${key}`));
  } catch {
    return null;
  }
}

export function keep(key, value) {
  try {
    if (value == null) localStorage.removeItem(`wyps/${key}`);
    else localStorage.setItem(`wyps/${key}`, JSON.stringify(value));
  } catch {}
}
