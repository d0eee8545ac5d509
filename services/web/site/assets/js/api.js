// Calling the API as the visitor.
import { sentence } from "./dom.js";

/** `status` is 0 if no answer came, so that the request may or may not have been carried out. */
export class Refusal extends Error {
  constructor(status, error) {
    super(sentence(error.detail ?? "the server did not answer: check the connection, and try again"));
    Object.assign(this, { status, error });
  }
}

const proof = () => document.cookie.match(/(?:^|; )wyps_csrf=(\w+)/)?.[1] ?? "";

async function send(method, address, body, headers) {
  let response;
  try {
    response = await fetch(address, {
      method,
      headers: { "X-CSRF-Token": proof(), ...headers },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
  } catch {
    throw new Refusal(0, {});
  }
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

export const call = (method, path, body, headers) => send(method, `/api/v1${path}`, body, headers);
export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);

export const startSession = ({ token }) =>
  send("PUT", "/session", undefined, { Authorization: `Bearer ${token}` });
export const endSession = () => send("DELETE", "/session");

/** Runs `request`, first making the visitor a guest if it turns out to need an account. */
export async function asSomeone(request) {
  try {
    if (proof()) return await request();
  } catch (refusal) {
    if (refusal.status !== 401) throw refusal;
  }
  await startSession(await post("/guests"));
  return request();
}
