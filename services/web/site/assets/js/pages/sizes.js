// A list of sizes offers only those of the variant that is chosen beside it.
import { fill, html } from "../dom.js";

for (const list of document.querySelectorAll("select[data-sizes]")) {
  const { variant } = list.form.elements;
  const offer = () => {
    const sizes = JSON.parse(list.dataset.sizes)[variant.value].map(String);
    const kept = sizes.includes(list.value) ? list.value : sizes.at(-1);
    fill(list, sizes.map((size) => html("option", {}, size))).value = kept;
  };
  variant.addEventListener("change", offer);
  addEventListener("pageshow", offer);
}
