// What a page does inside another site's frame.
import "./live.js";
import { localise } from "./times.js";

// Links open outside the frame, but for those to another round or page of the same table.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link?.pathname.startsWith("/embed/") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const [address, { theme }] = [new URL(link.href), document.documentElement.dataset];
  if (theme) address.searchParams.set("theme", theme);
  // The other site's Back button must not step through these.
  location.replace(address);
});
localise(document);
