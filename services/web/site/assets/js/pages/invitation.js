// Says what an invitation link is for. Its code is after the #, so the server has not seen it.
import { post } from "../api.js";
import { byId, fill, html } from "../dom.js";

// The code waits in this tab while its visitor signs up, and so stays out of every address.
function codeInHand() {
  const given = location.hash.slice(1);
  try {
    if (given) sessionStorage.setItem("wyps/invitation", given);
    return given || sessionStorage.getItem("wyps/invitation");
  } catch {
    for (const link of byId("ways").querySelectorAll("a")) link.search += encodeURIComponent(location.hash);
    return given;
  }
}

async function introduce() {
  const code = codeInHand();
  try {
    const { kind, id, name } = await post("/invitations/preview", { code: code || "none" });
    const [path, form] = [`/${kind}s/${id}`, byId("ways").querySelector("form")];
    fill(byId("invited"), `You are invited to the ${kind} `, html("a", { href: path }, html("bdi", {}, name || "Unnamed")), ".");
    if (form) Object.assign(form.dataset, { api: `POST ${path}/join`, then: path }), (form.elements.code.value = code);
    byId("ways").hidden = false;
  } catch (refusal) {
    fill(byId("invited"), code ? refusal.message : "Open the whole link that you were sent, with all that follows the #.");
    byId("ways").hidden = true;
  }
}

// Afresh, so that nothing said of the last link stays.
addEventListener("hashchange", () => location.reload());
introduce();
