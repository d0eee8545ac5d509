// Hashes, draws and signatures as docs/formats.md defines them, with WebCrypto. No DOM.
const RANGE = 1n << 256n;

const utf8 = (text) => new TextEncoder().encode(text);
const inHex = (buffer) => [...new Uint8Array(buffer)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
const sha256 = async (bytes) => inHex(await crypto.subtle.digest("SHA-256", bytes));

/** RFC 8785, for values whose only numbers are integers. */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const fields = Object.keys(value).sort().map((name) => `${JSON.stringify(name)}:${canonical(value[name])}`);
  return `{${fields.join(",")}}`;
}

export const hashOf = ({ hash: _, ...fields }) => sha256(utf8(canonical(fields)));
export const commitmentTo = (seed) => sha256(fromHex(seed));
export const idOf = async (publicKey) => (await sha256(fromHex(publicKey))).slice(0, 16);

/** The stones that come out of the bag after these moves, in order. */
export async function draw(seed, game, moves, stones, count) {
  const key = await crypto.subtle.importKey("raw", fromHex(seed), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  const bag = [...stones].sort((one, other) => one.codePointAt(0) - other.codePointAt(0));
  const drawn = [];
  for (let counter = 0; drawn.length < count && bag.length; counter++) {
    const signed = await crypto.subtle.sign("HMAC", key, utf8(canonical([game, moves, counter])));
    const [number, size] = [BigInt(`0x${inHex(signed)}`), BigInt(bag.length)];
    if (number < RANGE - (RANGE % size)) drawn.push(...bag.splice(Number(number % size), 1));
  }
  return drawn.join("");
}

const verifying = (publicKey) => crypto.subtle.importKey("raw", fromHex(publicKey), "Ed25519", false, ["verify"]);

/** Browsers from before 2025 may have WebCrypto without it. This key is the curve's base point. */
export const hasEd25519 = () => verifying(`58${"66".repeat(31)}`).then(() => true, () => false);

export async function isSigned(purpose, { signature, ...fields }, publicKey) {
  try {
    const message = utf8(`wyps-${purpose}-v1\n${canonical(fields)}`);
    const isGood = await crypto.subtle.verify("Ed25519", await verifying(publicKey), fromHex(signature), message);
    return isGood && fields.key_id === await idOf(publicKey);
  } catch {
    return false;
  }
}
