// Screening Results: the table of one class, or of everyone.
import { download, fill, h } from "../shared/dom.js";
import { figures } from "../shared/report.js";
import { button, empty, failed } from "../shared/widgets.js";
import { count, rounded } from "../shared/words.js";
import { ago, pupilLink, select } from "./frame.js";
import { memoryPill } from "./pill.js";
import { api, get } from "./staff.js";

const PAGE = 40;
const TYPING_MS = 200;
const COLUMNS = [
  ["name", "Name"],
  ["level", "Level"],
  ["minutes", "Minutes spoken"],
  ["calls", "Calls"],
  ["last_call", "Last call"],
];
const TRENDS = {
  up: [".good", "↗", "Rising"],
  steady: ["", "→", "Steady"],
  down: [".warn", "↘", "Falling"],
};

export async function resultsView(classId, whenEmpty) {
  const wanted = { ...(classId && { class_id: classId }), search: "", sort: "name", order: "asc" };
  let cursors = [""]; // Of each page up to the one that is shown.
  let latest, typing;
  const fetchPage = () =>
    get(`/admin/stats?${new URLSearchParams({ ...wanted, limit: PAGE, cursor: cursors.at(-1) })}`);
  const first = await fetchPage();
  if (!first.totals.users) return h("div.card", whenEmpty);

  const [listing, position] = [
    h("div", { tabindex: -1 }),
    h("p.muted.small.grow", { role: "status" }),
  ];
  const pager = h("div.row");

  /** `focus` is the control to go back to, since the table is drawn anew. */
  async function load(focus) {
    const asked = (latest = fetchPage());
    listing.setAttribute("aria-busy", true);
    const page = await asked.catch((error) => error);
    if (asked !== latest) return;
    listing.removeAttribute("aria-busy");
    if (page instanceof Error) [fill(listing, failed(page, load)), fill(position), fill(pager)];
    else draw(page);
    if (focus) (listing.querySelector(focus) ?? listing).focus();
  }

  function change(changes, focus) {
    Object.assign(wanted, changes);
    cursors = [""];
    load(focus);
  }

  function sortBy(sort, focus) {
    const usual = sort === "name" ? "asc" : "desc";
    const other = wanted.order === "asc" ? "desc" : "asc";
    change({ sort, order: sort === wanted.sort ? other : usual }, focus);
  }

  function header([sort, label]) {
    const order = sort === wanted.sort ? `${wanted.order}ending` : null;
    const onclick = () => sortBy(sort, "[aria-sort] button");
    return h(
      "th",
      { scope: "col", "aria-sort": order },
      h("button", { type: "button", onclick }, label),
    );
  }

  function draw({ users, totals, next }) {
    const before = (cursors.length - 1) * PAGE;
    const turn = (label, pages) => button(label, () => ((cursors = pages), load("tbody a")));
    fill(position, users.length ? `${before + 1}–${before + users.length} of ${totals.users}` : "");
    fill(
      pager,
      before > 0 && turn("Previous", cursors.slice(0, -1)),
      next && turn("Next", [...cursors, next]),
    );
    if (!users.length)
      return fill(listing, empty("person", "Nobody has that name", "Try fewer letters."));
    const headers = h("tr", COLUMNS.map(header), h("th", { scope: "col" }, "The tutor remembers"));
    fill(
      listing,
      h(
        "table.results",
        { "aria-label": "Screening Results" },
        h("thead", headers),
        h(
          "tbody",
          users.map((user) => row(user, !classId)),
        ),
      ),
    );
  }

  function search({ target }) {
    clearTimeout(typing);
    typing = setTimeout(() => change({ search: target.value }), TYPING_MS);
  }

  async function exportCsv() {
    const path = `/admin/stats.csv?${new URLSearchParams(wanted)}`;
    download("screening-results.csv", await api("GET", path, undefined, { raw: true }));
  }

  draw(first);
  return [
    summary(first.totals, classId),
    h(
      "section.card.stack",
      h(
        "div.row.wrap.tools",
        h(
          "div.grow",
          h("h2", "Screening Results"),
          h("p.small.muted", "Levels are estimates from speech, not test results."),
        ),
        h("input.input", {
          type: "search",
          placeholder: "Search by name",
          "aria-label": "Search by name",
          maxlength: 80,
          oninput: search,
        }),
        h(
          "div.narrow-only.grow",
          select(
            h("span.unseen", "Sort by"),
            COLUMNS.map(([sort, label]) => [sort, `By ${label.toLowerCase()}`]),
            "name",
            { onchange: ({ target }) => sortBy(target.value) },
          ),
        ),
        button("Export CSV", exportCsv, { glyph: "download" }),
      ),
      listing,
      h("div.row", position, pager),
    ),
  ];
}

const summary = (totals, classId) => [
  figures(
    [totals.users, classId ? "pupils" : "learners"],
    [totals.active_this_week, "called this week"],
    [Math.round(totals.minutes_spoken), "minutes spoken"],
  ),
  classId &&
    totals.awaiting_consent > 0 &&
    h(
      "p.notice.warn",
      `${count(totals.awaiting_consent, "pupil")} cannot call until a guardian agrees. `,
      h("a", { href: `#/class/${classId}/pupils` }, "Record consent"),
    ),
];

const row = (user, withClass) =>
  h(
    "tr",
    h(
      "th",
      { scope: "row" },
      pupilLink(user),
      withClass && user.class_name && h("span.small.muted", user.class_name),
    ),
    h("td.level", level(user)),
    h("td.figure", { "data-unit": " min" }, rounded(user.minutes_spoken)),
    h(
      "td.figure",
      { "data-unit": user.session_count === 1 ? " call" : " calls" },
      user.session_count,
    ),
    h(
      "td.figure",
      user.needs_consent ? h("span.pill.warn", "Needs consent") : ago(user.last_session_at),
    ),
    h("td.remembered", memoryPill(user)),
  );

function level({ cefr, score, trend }) {
  if (!score) return h("span.muted.small", cefr ? `${cefr}, own guess` : "Not assessed");
  const [tone, arrow, word] = TRENDS[trend] ?? [];
  return h(
    "span.row",
    h("b.cefr", cefr),
    trend && h(`span.trend.small${tone}`, h("span", { "aria-hidden": true }, `${arrow} `), word),
  );
}
