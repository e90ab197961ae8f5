// Adding pupils, from a spreadsheet's file or from typed names. Nothing changes before the preview.
import { fill, h } from "../shared/dom.js";
import { ask, button, form } from "../shared/widgets.js";
import { count } from "../shared/words.js";
import { select } from "./frame.js";
import { upload } from "./staff.js";

const ENCODINGS = [
  ["cp1252", "Western European"],
  ["mac-roman", "Western European, old Mac"],
  ["cp1250", "Central European"],
  ["cp1257", "Baltic"],
  ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"],
  ["cp1254", "Turkish"],
  ["cp1255", "Hebrew"],
  ["cp1256", "Arabic"],
  ["cp874", "Thai"],
  ["cp1258", "Vietnamese"],
  ["gb18030", "Chinese, simplified"],
  ["cp950", "Chinese, traditional"],
  ["cp932", "Japanese"],
  ["cp949", "Korean"],
];

/** `onImported` gets the new pupils' cards. */
export function rosterPicker(group, onImported) {
  async function submit({ file, names }) {
    if (!file.name && !names.trim()) throw new Error("Choose a file, or type some names.");
    const cards = await (file.name ? review(group, file) : reviewTyped(group, names));
    if (cards) onImported(cards);
  }
  const file = h("input.input", { type: "file", name: "file", accept: ".csv,.tsv,.txt" });
  return form(
    submit,
    h(
      "div.grid.top",
      h(
        "label.field",
        "From a spreadsheet",
        file,
        h(
          "span.small.muted",
          "A CSV file with a Name column, or First name and Last name. ID and Consent columns are read too.",
        ),
      ),
      h(
        "label.field",
        "Or type names",
        h("textarea.input", { name: "names", rows: 3 }),
        h("span.small.muted", "One on each line."),
      ),
    ),
    h("div", button("Preview", null, { look: "primary" })),
  );
}

/** Typed names are sent below a heading, which the numbers in a refusal must not count. */
function reviewTyped(group, names) {
  const cells = names.split(/\r?\n/).map((name) => `"${name.replaceAll('"', '""')}"`);
  return review(group, new Blob([["Name", ...cells].join("\n")])).catch(({ message }) => {
    const line = (_, initial, row) => `${initial === "R" ? "Line" : "line"} ${row - 1}`;
    throw new Error(message.replace(/([Rr])ow (\d+)/g, line));
  });
}

async function review(group, file) {
  const send = (options) =>
    upload(`/classes/${group.id}/roster?${new URLSearchParams(options)}`, file);
  const first = await send({ preview: true });
  const listing = h("div.stack.tight", preview(first));
  const reread = ({ target }) =>
    send({ preview: true, encoding: target.value }).then(
      (again) => fill(listing, preview(again)),
      (error) => fill(listing, h("p.notice.bad", { role: "alert" }, error.message)),
    );
  let cards;
  await ask("Check the class list", {
    body: [
      listing,
      !/^(utf|ascii)/.test(first.encoding) &&
        select("Do the names look wrong? Choose the file’s alphabet", ENCODINGS, null, {
          name: "encoding",
          onchange: reread,
        }),
    ],
    confirm: "Import",
    submit: async (fields) => ({ cards } = await send(fields)),
  });
  return cards;
}

function preview({ rows, absent }) {
  const added = rows.filter(({ status }) => status === "new").length;
  const labels = {
    new: ({ consent }) => h("span.pill.good", consent ? "New, with consent" : "New"),
    known: () => h("span.small.muted", "Already here"),
    renamed: ({ was }) => h("span.pill.warn", `Was ${was}`),
  };
  return [
    h("p", `${count(added, "new pupil")}, and ${rows.length - added} already in the class.`),
    h(
      "ul.rows.scroll",
      { tabindex: 0, "aria-label": "Pupils in the file" },
      rows.map((row) => h("li.row.spread", h("span.grow", row.name), labels[row.status](row))),
    ),
    absent.length > 0 &&
      h(
        "p.small.muted",
        `${count(absent.length, "pupil")} not in this list will stay in the class.`,
      ),
  ];
}
