// The columns, sheet and encoding that a roster was read with, as fields that can be changed.
import { html } from "../dom.js";

const ENCODINGS = {
  "utf-8": "Unicode (UTF-8)", "windows-1252": "Western European", "windows-1250": "Central European",
  "windows-1251": "Cyrillic", "windows-1253": "Greek", "windows-1254": "Turkish", "windows-1255": "Hebrew",
  "windows-1256": "Arabic", "windows-1257": "Baltic", macintosh: "Mac Roman", "iso-8859-2": "Central European (ISO)",
  "koi8-r": "Cyrillic (KOI8)", cp850: "DOS", gb18030: "Chinese, simplified", big5: "Chinese, traditional",
  cp932: "Japanese", cp949: "Korean",
};

export const queryOf = (choices) =>
  new URLSearchParams(Object.entries(choices).flatMap(([key, value]) => [value].flat().map((one) => [key, one])));

/** `layout` is the preview's or the refusal's, and `asked` the setting that a refusal wants. */
export function choosers(layout, choices, asked, choose, withRatings = true) {
  function select(id, label, options, value, changed) {
    const field = html("select", { id: `roster-${id}`, onchange: ({ target }) => choose(changed(JSON.parse(target.value)), target.id) },
      value === undefined && html("option", { value: "", disabled: "", selected: "" }, "Choose…"),
      options.map(([option, text]) => html("option", { value: JSON.stringify(option), selected: option === value ? "" : null }, text)));
    return html("label", {}, html("span", {}, label), field);
  }
  const same = (texts) => texts.map((text) => [text, text]);
  const used = { ...choices, ...layout, [asked]: undefined };
  const [first, ...more] = used.name ?? [];
  const named = (...name) => ({ ...choices, name: name.filter(Boolean) });
  const columns = same(layout.columns);
  const encodings = Object.entries({ [layout.encoding]: layout.encoding, ...ENCODINGS });

  // Another sheet or encoding has other headers, so the columns are found afresh.
  return html("div", { class: "fields" },
    layout.sheets.length > 0 && select("sheet", "Sheet", same(layout.sheets), used.sheet ?? undefined, (sheet) => ({ sheet })),
    layout.encoding && select("encoding", "Encoding", encodings, used.encoding, (encoding) => ({ encoding })),
    columns.length > 0 && [
      select("name", "Name column", columns, first, (column) => named(column, ...more)),
      first && (more.length ? more : [""]).map((part, at) =>
        select(`name-${at}`, "Followed by", [["", "Nothing"], ...columns], part, (column) => named(first, ...more.slice(0, at), column, ...more.slice(at + 1)))),
      withRatings && select("rating", "Rating column", [["", "None"], ...columns], used.rating === null ? "" : used.rating, (rating) => ({ ...choices, rating })),
    ]);
}
