// The memory pill: what the tutor remembers of a learner, opened by hover, focus or tap.
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { weaknessName } from "./frame.js";

let closeOpenOne = () => {};
addEventListener("keydown", ({ key }) => key === "Escape" && closeOpenOne());
addEventListener("pointerdown", ({ target }) => target.closest(".memory") || closeOpenOne());

export function memoryPill({ id, name, persona_memory }) {
  const { personal_facts: facts, coaching_history: coaching } = persona_memory;
  const groups = [
    ["Pets", facts.pets],
    ["Likes", facts.likes],
    ["Family", facts.family],
    ["School", facts.school],
    ["Working on", coaching.common_errors.map(weaknessName)],
    ["Words", coaching.words_practiced.slice(0, 8)],
  ].filter(([, values]) => values.length);
  if (!groups.length) return h("span.muted.small", "Nothing yet");

  const gist = [
    ...facts.pets.slice(0, 1).map((pet) => `has ${pet}`),
    ...facts.likes.slice(0, 1).map((like) => `likes ${like}`),
  ];
  const panel = h(
    "div.memory-panel",
    { id: `memory-${id}`, role: "tooltip", hidden: true },
    h("p", h("b", name)),
    h(
      "dl",
      groups.map(([label, values]) => [h("dt", label), h("dd", values.join(", "))]),
    ),
  );
  const close = () => (panel.hidden = true);
  const open = () => {
    closeOpenOne();
    closeOpenOne = close;
    panel.hidden = false;
    const roomBelow = innerHeight - pill.getBoundingClientRect().bottom;
    panel.classList.toggle("above", roomBelow < panel.offsetHeight);
  };
  const pill = h(
    "button.pill.brand",
    { type: "button", "aria-describedby": panel.id, onfocus: open, onclick: open, onblur: close },
    icon("heart"),
    h("span", gist.join(", ") || `${groups[0][0]}: ${groups[0][1][0]}`),
  );
  const byMouse = (action) => (event) => event.pointerType === "mouse" && action();
  return h(
    "div.memory",
    { onpointerenter: byMouse(open), onpointerleave: byMouse(close) },
    pill,
    panel,
  );
}
