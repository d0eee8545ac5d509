// The page behind a link to claim an account, confirm an address or reset a password.
const purposes = {
  "/claim": ["Claim your account", (answer) => `The account is yours. Sign in as ${answer.name}.`],
  "/reset": ["Set your password", (answer) => `Your password is set. Sign in as ${answer.name}.`],
  "/confirm": ["Confirm your address", (answer) => `${answer.address} is confirmed.`],
};
const [action, success] = purposes[location.pathname];
const form = document.querySelector("form");
const button = form.querySelector("button");
const status = document.querySelector("[role=status]");

document.title = button.textContent = action;
if (location.pathname === "/confirm") form.querySelector("label").remove();

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  button.disabled = true;
  const body = JSON.stringify({ code: location.hash.slice(1), password: form.password?.value });
  try {
    const response = await fetch(`/api/v1${location.pathname}`, { method: "POST", body });
    const answer = await response.json();
    form.hidden = response.ok;
    status.textContent = response.ok ? success(answer) : `That did not work: ${answer.detail}.`;
  } catch {
    status.textContent = "The server did not answer. Please try again.";
  }
  button.disabled = false;
});
