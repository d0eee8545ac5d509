// Calling the API as the visitor.
import { byId, fill, html, sentence } from "./dom.js";
import { chosen } from "./prompts.js";

/** `status` is 0 if no answer came, so that the request may or may not have been carried out. */
export class Refusal extends Error {
  constructor(status, error) {
    super(sentence(error.detail ?? "the server did not answer: check the connection, and try again"));
    Object.assign(this, { status, error });
  }
}

const proof = () => document.cookie.match(/(?:^|; )wyps_csrf=(\w+)/)?.[1] ?? "";
const wasSignedIn = () => proof() || "player" in document.body.dataset;
const ENDED = { detail: "your sign-in has ended: sign in again" };

export const goToSignIn = () => location.assign(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);

/** The page still shows the account, and so has no link of its own. */
function offerSignIn() {
  const bar = byId("signed-out");
  fill(bar, html("b", {}, "Your sign-in has ended."), html("button", { class: "primary", onclick: goToSignIn }, "Sign in again"),
    html("button", { onclick: () => fill(bar) }, "Later"));
}

// Back can bring a page out of the browser's memory, as it was for whoever was signed in then.
let proofOnLeaving;
addEventListener("pagehide", () => (proofOnLeaving = proof()));
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted || proof() === proofOnLeaving) return;
  document.body.hidden = true;
  location.reload();
});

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
  // Signing in has a 401 of its own, for a wrong password.
  const isSigningIn = method === "POST" && address.endsWith("/tokens");
  if (response.status === 401 && !isSigningIn) {
    if (wasSignedIn()) offerSignIn();
    throw new Refusal(401, ENDED);
  }
  if (!response.ok) throw new Refusal(response.status, answer);
  return answer;
}

export const call = (method, path, body, headers) => send(method, `/api/v1${path}`, body, headers);
export const get = (path) => call("GET", path);
export const post = (path, body) => call("POST", path, body);

export const startSession = ({ token }) =>
  send("PUT", "/session", undefined, { Authorization: `Bearer ${token}` });
export const endSession = () => send("DELETE", "/session");

/** Runs `request`, first making a newcomer a guest. Someone whose sign-in has ended is asked. */
export async function asSomeone(request) {
  try {
    if (proof()) return await request();
  } catch (refusal) {
    if (refusal.status !== 401) throw refusal;
  }
  if (wasSignedIn()) {
    fill(byId("signed-out"));
    const answer = await chosen("Your sign-in has ended. A new guest would have none of your games.", "Be a new guest", "Sign in");
    if (answer === "Sign in") goToSignIn();
    if (answer !== "Be a new guest") throw new Refusal(401, ENDED);
  }
  await startSession(await post("/guests"));
  return request();
}
