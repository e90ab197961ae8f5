// The ways to begin a call about something.
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { button, field, form } from "../../shared/widgets.js";
import { startCall } from "../call/screen.js";

const TONES = ["brand", "good", "bad"];
const LONGEST_TOPIC = 120;

export function topicCards(cards) {
  const card = ({ id, kind, title, why }, index) =>
    h(
      "button.topic.card.row",
      { onclick: () => startCall({ topic: id, title }) },
      kind === "open_loop"
        ? h("span.badge.warn", icon("repeat"))
        : h(`span.badge.${TONES[index % TONES.length]}`, icon("chat")),
      h("span.grow", h("b", title), h("span.small.muted", why)),
      icon("next"),
    );
  return h("section.stack", h("h2", "Pick a topic"), h("div.grid.topics", cards.map(card)));
}

export function moreTopics(rehearsals) {
  const own = field("Your own topic", {
    name: "topic",
    required: true,
    maxlength: LONGEST_TOPIC,
    placeholder: "Space, cooking, my town…",
    autocomplete: "off",
  });
  return h(
    "div.grid.top",
    h(
      "section.card.stack",
      h("h2", "Practise a real situation"),
      h(
        "div.answers",
        rehearsals.map(({ id, title }) => button(title, () => startCall({ topic: id, title }))),
      ),
    ),
    h(
      "section.card.stack",
      h("h2", "Something else?"),
      form(
        ({ topic }) => startCall({ topic: topic.trim() || undefined, title: topic }),
        own,
        button("Talk about it", null, { glyph: "mic" }),
      ),
    ),
  );
}
