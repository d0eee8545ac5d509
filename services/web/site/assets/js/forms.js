// Any form with data-api="METHOD /path" is sent to the API. Its other data- attributes:
//   confirm  asks first              guest    makes a visitor without an account a guest
//   changes  sends only changes      session  signs in with the token that comes back
//   then     goes to this address    done     says this    outcome  shows this in the form
// A second submit button may have its own, and `with`: JSON that it adds to the fields.
// `{name}` in `then` or `outcome` is that field of the answer. Without `then`, the page refreshes.
import { asSomeone, call, startSession } from "./api.js";
import { inOwnWords } from "./complaints.js";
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
  const options = { ...form.dataset, ...button.dataset };
  const [method, path] = options.api.split(" ");
  const body = { ...(options.changes ? changesOf(form) : valuesOf(form)), ...JSON.parse(options.with ?? "{}") };
  if (options.confirm && !(await confirmed(options.confirm, button.textContent))) return;
  if (!keys.has(form)) keys.set(form, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  const request = () => call(method, path, body, { "Idempotency-Key": keys.get(form) });
  const answer = await (options.guest ? asSomeone(request) : request());
  keys.delete(form);
  if (options.session) await startSession(answer);
  // After signing in, `then` comes from the address bar, and must not be given the token.
  const filledIn = (text, as = String) => text.replace(/\{(\w+)\}/g, (whole, name) => (options.session ? whole : as(answer[name])));
  if (options.then) return leaveFor(filledIn(options.then, encodeURIComponent));
  form.dispatchEvent(new CustomEvent("answered", { detail: answer, bubbles: true }));
  form.reset();
  if (options.outcome) form.append(html("p", { class: "outcome", role: "status" }, filledIn(options.outcome)));
  await refresh(form);
  if (options.done) toast(options.done);
}

function complain(form, button, refusal) {
  const { message, fields } = inOwnWords(form, refusal);
  if (form.matches(".inline")) toast(message);
  else button.before(html("p", { class: "refusal", role: "alert" }, message));
  for (const field of fields) {
    field.setAttribute("aria-invalid", "true");
    field.closest("details")?.toggleAttribute("open", true);
  }
  form.dispatchEvent(new CustomEvent("refused", { detail: refusal, bubbles: true }));
}

export async function onSubmit(event) {
  const form = event.target;
  if (!form.dataset.api) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const button = form.querySelector(":scope > button");
  form.querySelector(".refusal, .outcome")?.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
  form.ariaBusy = "true";
  try {
    await submit(form, event.submitter ?? button);
  } catch (refusal) {
    complain(form, button, refusal);
  }
  form.ariaBusy = null;
}
