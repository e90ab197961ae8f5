// The level, the charts and past calls.
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { progressView } from "../../shared/progress.js";
import { figures, ladder } from "../../shared/report.js";
import { button, empty, loading, section } from "../../shared/widgets.js";
import { LEVELS, dayAndTime } from "../../shared/words.js";
import { account, mine } from "../account.js";
import { startCall } from "../call/screen.js";
import { callTitle } from "../memories.js";
import { framed } from "../navigation.js";

const [CALLS_AT_ONCE, MOST_CALLS] = [10, 1000];
const UNFINISHED = { live: "Not finished", reviewing: "Report coming", failed: "No report" };

export const progressScreen = () =>
  framed(
    "progress",
    h("h1", "My progress"),
    loading(async () => {
      const [profile, { calls }] = await Promise.all([
        mine("GET", "/profile"),
        mine("GET", "/progress"),
      ]);
      return [
        profile.session_count > 0 && overview(profile),
        account.me.guest &&
          h("p.notice", "As a guest, you keep your memories, but not your old reports."),
        calls.length > 0 && progressView(calls),
        pastCalls(),
      ];
    }),
  );

function overview({ level, session_count, words_practiced }) {
  const cefr = level.score && level.speaking;
  return section(
    cefr ? `About ${cefr}: ${LEVELS[cefr]}` : "Talk more to find your level",
    cefr ? ladder({ cefr }) : null,
    figures(
      [session_count, session_count === 1 ? "call" : "calls"],
      words_practiced.length > 0 && [words_practiced.length, "new words"],
    ),
  );
}

function pastCalls() {
  let limit = CALLS_AT_ONCE;
  return loading(async (reload) => {
    const { sessions } = await mine("GET", `/sessions?limit=${limit}`);
    if (!sessions.length) {
      const start = button("Start talking", () => startCall(), { look: "primary", glyph: "mic" });
      return h(
        "div.card",
        empty("chart", "No calls yet", "After a call, your report and charts will be here.", start),
      );
    }
    const showMore = () => {
      limit = Math.min(MOST_CALLS, limit * 3);
      return reload();
    };
    return section(
      "My calls",
      h("ul.rows", sessions.map(callRow)),
      sessions.length === limit && limit < MOST_CALLS && button("Show more", showMore),
    );
  });
}

function callRow(session) {
  const label = UNFINISHED[session.status] ?? session.report.level.cefr;
  return h(
    "li",
    h(
      "a.row.plain",
      { href: `#/report/${session.session_id}` },
      h(
        "span.grow",
        h("b", callTitle(session)),
        h("span.small.muted", dayAndTime(session.started_at)),
      ),
      label && h(session.report ? "span.pill.brand" : "span.pill", label),
      icon("next"),
    ),
  );
}
