// Names the account and the competition. The code is after the #, so the server has not seen it.
import { post } from "../api.js";
import { byId, fill, html } from "../dom.js";

async function introduce() {
  const form = document.querySelector("main form");
  try {
    const { name, competition, tournament, league, club } = await post("/claim/preview", { code: location.hash.slice(1) || "none" });
    const href = club ? `/clubs/${club}` : league ? `/leagues/${league}` : `/tournaments/${tournament}`;
    fill(byId("claimed"), club ? "An officer has enrolled " : "A director has entered ", html("b", {}, html("bdi", {}, name)), " in ",
      html("a", { href }, html("bdi", {}, competition || "a competition")), ". If that is you, choose a password, and the account is yours.");
    byId("claimed-name").value = name;
    form.hidden = false;
  } catch (refusal) {
    // With no answer, the link may well be good.
    if (refusal.status !== 422) return;
    fill(byId("claimed"), refusal.message);
    form.hidden = true;
  }
}

addEventListener("hashchange", introduce);
introduce();
