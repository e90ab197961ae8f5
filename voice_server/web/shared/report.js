// One call's report, as a list of cards. What was remembered is left to the page.
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { section } from "./widgets.js";
import { LEVELS, capital, count, rounded, tagName } from "./words.js";

const NOT_ASSESSED = "not assessed";
const CRITERIA = {
  range: "Words used",
  accuracy: "Grammar",
  fluency: "Smooth speaking",
  interaction: "Conversation",
  coherence: "Joining ideas",
};

export const reportView = (report) => [summary(report), practice(report), details(report)];

/** Big numbers, from pairs of a value and its label. */
export const figures = (...pairs) =>
  h(
    "dl.figures",
    pairs.filter(Boolean).map(([value, label]) => h("div", h("dt", label), h("dd", value))),
  );

/** A1 to C2, with the level marked and its likely range shaded. */
export function ladder({ cefr, low, high }) {
  const step = (name, index) => {
    const likely = low && Math.round(low) <= index + 1 && index + 1 <= Math.round(high);
    return h(likely ? "li.likely" : "li", { "aria-current": name === cefr || null }, name);
  };
  return h("ol.ladder", { "aria-label": "Levels, from the lowest" }, Object.keys(LEVELS).map(step));
}

function summary({ level, band, words, minutes_spoken, talk_share, strengths }) {
  return section(
    level.cefr ? `Level ${level.cefr}: ${LEVELS[level.cefr]}` : "No level this time",
    level.cefr && ladder(level),
    h(
      "p.muted.small",
      level.cefr
        ? "A guess from this one call, not a test result. It could be any coloured step."
        : "A level needs a longer talk.",
    ),
    band &&
      h(
        "p.notice.brand",
        `${band.scale.toUpperCase()} guide: ${[...new Set([band.low, band.high])].join(" to ")}`,
      ),
    figures(
      [words, "words"],
      minutes_spoken >= 1 && [rounded(minutes_spoken), "minutes spoken"],
      minutes_spoken > 0 &&
        minutes_spoken < 1 && [Math.ceil(minutes_spoken * 60), "seconds spoken"],
      talk_share != null && [`${Math.round(talk_share * 100)}%`, "of the talking"],
    ),
    strengths.length > 0 &&
      h(
        "ul.row.wrap",
        { "aria-label": "Done well" },
        strengths.map((text) => h("li.pill.good", icon("star"), capital(text))),
      ),
  );
}

function practice({ corrections, errors }) {
  if (!errors.length) return null;
  const correction = ({ said, better, tag }) =>
    h(
      "li",
      h("p.small.muted", tagName(tag)),
      h("p", h("span.unseen", "Said: "), h("s", said)),
      h("p.better.row", icon("check"), h("span.unseen", "Better: "), better),
    );
  return section(
    "To practise",
    h(
      "ul.row.wrap",
      errors.map((error) =>
        h("li.pill.warn", `${tagName(error.tag)} · ${count(error.count, "time")}`),
      ),
    ),
    corrections.length > 0 && h("ul.rows", corrections.map(correction)),
  );
}

function details(report) {
  const line = (name, rating, counts = {}) =>
    h(
      "li.row",
      h(
        "div.grow",
        h("b", name),
        h("p.small.muted", Object.entries(counts).map(counted).join(" · ")),
      ),
      h(rating === NOT_ASSESSED ? "span.small.muted" : "span.pill.brand", capital(rating)),
    );
  const counted = ([name, value]) =>
    `${capital(name.replaceAll("_", " ").replace(/\b[abc]\d/, capital))}: ${rounded(value)}`;
  return h(
    "details.card",
    h("summary", "More about this call"),
    h(
      "ul.rows",
      Object.entries(report.skills).map(([skill, level]) =>
        line(capital(skill), level.cefr ?? NOT_ASSESSED),
      ),
      Object.entries(CRITERIA).map(([key, name]) =>
        line(name, report[key].rating, report[key].counts),
      ),
    ),
  );
}
