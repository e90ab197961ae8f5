// The greeting, the microphone button and what the tutor remembers.
import { fill, h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { button, loading, section } from "../../shared/widgets.js";
import { count } from "../../shared/words.js";
import { account, api, isPupil, mine, signOut } from "../account.js";
import { startCall } from "../call/screen.js";
import { face } from "../face.js";
import { KINDS, wording } from "../memories.js";
import { framed } from "../navigation.js";
import { explain } from "../problems.js";
import { askName } from "./settings.js";
import { moreTopics, topicCards } from "./topics.js";

const MOST_PILLS = 6;
const LONG_NAME = 12;

export function homeScreen() {
  const notice = h("p.notice.warn");
  return framed(
    "",
    hero(),
    notice,
    loading(async (reload) => {
      const [{ items }, { cards, rehearsals }, { question }, me] = await Promise.all([
        ...["/memory", "/topics", "/onboarding"].map((path) => mine("GET", path)),
        api("GET", "/me"),
      ]);
      fill(notice, me.class && classNotice(me.class));
      return h(
        "div.stack.loose",
        h("div.grid", question && onboarding(question, reload), remembered(items)),
        topicCards(cards),
        moreTopics(rehearsals),
      );
    }),
  );
}

function hero() {
  const { name } = account.me;
  const corner = isPupil()
    ? button("Sign out", () => signOut(), { look: "quiet" })
    : !name && button("Add your name", askName, { look: "quiet", glyph: "pencil" });
  return h(
    "section.hero",
    h(
      "div.hello",
      face(),
      h(
        "div.grow",
        h(
          name.length > LONG_NAME ? "h1.long" : "h1",
          { "data-title": "Voice Tutor" },
          name ? `Hi, ${name}!` : "Hi there!",
        ),
        h("p", "Ready to speak English?"),
      ),
    ),
    h("button.start", { onclick: () => startCall() }, h("span", icon("mic")), "Start talking"),
    h(
      "div.row.wrap.extras",
      button("Type instead", () => startCall({ typed: true }), {
        look: "quiet",
        glyph: "keyboard",
      }),
      corner,
    ),
  );
}

function classNotice({ consent, minutes_left_today: left }) {
  if (!consent) return explain({ code: "consent_needed" });
  if (left == null) return null;
  return left > 0
    ? `You have ${count(Math.ceil(left), "minute")} left today.`
    : explain({ code: "daily_limit" });
}

function onboarding({ id, text, options }, reload) {
  const answer = (option) => async () => {
    await mine("POST", "/onboarding", { question: id, option });
    await reload();
  };
  return h(
    "section.card.stack",
    h("div.row.spread", h("h2", text), button("Skip", answer("skip"), { look: "quiet" })),
    h(
      "div.answers",
      options.map((option) => button(option.label, answer(option.id))),
    ),
  );
}

function remembered(items) {
  const personal = items.filter(({ kind }) => !KINDS[kind].isLesson);
  const shown = (personal.length ? personal : items).slice(0, MOST_PILLS);
  const pill = (item) =>
    h(
      `li.pill.${KINDS[item.kind].tone}`,
      icon(KINDS[item.kind].glyph),
      h("span.grow", wording(item)),
    );
  return section(
    "What I remember about you",
    shown.length
      ? [
          h("ul.row.wrap", shown.map(pill)),
          h("a.more", { href: "#/memory" }, "See or change it", icon("next")),
        ]
      : h("p.muted", "Nothing yet. Tell me about yourself, and I will remember it next time."),
  );
}
