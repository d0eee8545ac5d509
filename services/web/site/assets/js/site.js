// What every page does.
import { endSession, goToSignIn, post } from "./api.js";
import { onSubmit } from "./forms.js";
import { refreshForNews } from "./live.js";
import { onNews } from "./news.js";
import { confirmed, copy, reporting } from "./prompts.js";
import { switchSound } from "./sound.js";
import { localise } from "./times.js";

function switchTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
  document.cookie = `wyps_theme=${root.theme}; path=/; max-age=34560000; samesite=lax`;
}

async function signOut(button) {
  const warning = "A guest cannot sign in again, so this account and its games will be lost to you.";
  if ("guest" in button.dataset && !(await confirmed(warning, "Sign out"))) return;
  await endSession();
  location.assign("/");
}

async function openNotice(link) {
  await post("/inbox/read", { ids: [Number(link.dataset.notice)] }).finally(() => location.assign(link.href));
}

const CLICKS = {
  "#theme": switchTheme,
  "#sign-out": signOut,
  // The address may have changed since the page was served, as the analysis board's does.
  "#alerts [href^='/sign-in?']": goToSignIn,
  "[data-sound]": switchSound,
  "[data-print]": () => print(),
  "[data-copy]": (button) => copy(button.dataset.copy),
  "[data-notice]": openNotice,
};

document.addEventListener("click", reporting(async (event) => {
  if (!event.target.closest(".menu")) document.querySelector(".menu").open = false;
  for (const [selector, act] of Object.entries(CLICKS)) {
    const clicked = event.target.closest(selector);
    if (!clicked || event.ctrlKey || event.metaKey) continue;
    event.preventDefault();
    await act(clicked);
  }
}));
document.addEventListener("focusin", ({ target: { list } }) => {
  if (list?.id === "zones") list.replaceChildren(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
});
document.addEventListener("submit", onSubmit);
if ("showsNews" in document.body.dataset) onNews(refreshForNews);
localise(document);
