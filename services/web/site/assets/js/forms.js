// Any form with data-api="METHOD /path" is sent to the API. Its other data- attributes:
//   confirm  asks first              guest    makes a visitor without an account a guest
//   changes  sends only changes      session  signs in with the token that comes back
//   then     goes to this address    done     says this    outcome  shows this in the form
// `{name}` in `then` or `outcome` is that field of the answer. Without `then`, the page refreshes.
import { asSomeone, call, startSession } from "./api.js";
import { html } from "./dom.js";
import { refresh } from "./live.js";
import { confirmed, toast } from "./prompts.js";
import { changesOf, valuesOf } from "./values.js";

// A request that got no answer keeps its key, so that sending it again makes nothing twice.
const keys = new WeakMap();

/** The form stays busy until the visitor comes back, so that a second click does nothing. */
function leaveFor(address) {
  location.assign(address);
  return new Promise((resume) => addEventListener("pageshow", resume, { once: true }));
}

async function submit(form, button) {
  const options = form.dataset;
  const [method, path] = options.api.split(" ");
  const body = options.changes ? changesOf(form) : valuesOf(form);
  if (options.confirm && !(await confirmed(options.confirm, button.textContent))) return;
  if (!keys.has(form)) keys.set(form, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const request = () => call(method, path, body, { "Idempotency-Key": keys.get(form) });
  const answer = await (options.guest ? asSomeone(request) : request());
  keys.delete(form);
  if (options.session) await startSession(answer);
  // After signing in, `then` comes from the address bar, and must not be given the token.
  const filledIn = (text) => text.replace(/\{(\w+)\}/g, (whole, name) => (options.session ? whole : answer[name]));
  if (options.then) return leaveFor(filledIn(options.then));
  form.dispatchEvent(new CustomEvent("answered", { detail: answer, bubbles: true }));
  form.reset();
  if (options.outcome) form.append(html("p", { class: "outcome", role: "status" }, filledIn(options.outcome)));
  await refresh(form);
  if (options.done) toast(options.done);
}

export async function onSubmit(event) {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const button = form.querySelector(":scope > button");
  form.querySelector(".refusal, .outcome")?.remove();
  form.ariaBusy = "true";
  try {
    await submit(form, button);
  } catch (refusal) {
    if (form.matches(".inline")) toast(refusal.message);
    else button.before(html("p", { class: "refusal", role: "alert" }, refusal.message));
  }
  form.ariaBusy = null;
}
