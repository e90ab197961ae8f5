// All that the tutor remembers, with where each thing came from.
import { h } from "../../shared/dom.js";
import { icon } from "../../shared/icons.js";
import { button, empty, loading } from "../../shared/widgets.js";
import { day } from "../../shared/words.js";
import { account, mine } from "../account.js";
import { KINDS, addGoal, canFix, fix, forget, reloading, wording } from "../memories.js";
import { framed } from "../navigation.js";

export const memoryScreen = () =>
  framed(
    "memory",
    h(
      "div.stack.tight",
      h("h1", "About me"),
      h("p.muted", "This is what your tutor remembers. You can fix or forget anything."),
    ),
    loading(async (reload) => {
      const { items } = await mine("GET", "/memory");
      const then = reloading(reload);
      return [
        !items.length &&
          h(
            "div.card",
            empty(
              "heart",
              "Nothing here yet",
              "In a call, talk about your pets, your plans or what you like.",
            ),
          ),
        h(
          "div.columns",
          Object.keys(KINDS).map((kind) =>
            group(
              kind,
              items.filter((item) => item.kind === kind),
              then,
            ),
          ),
        ),
      ];
    }),
  );

function group(kind, items, then) {
  if (!items.length && kind !== "goal") return null;
  const { title, glyph, tone } = KINDS[kind];
  const row = (item) =>
    h(
      "li.row",
      h("div.grow", h("b", wording(item)), h("p.small.muted", origin(item))),
      canFix(item) &&
        button(
          `Fix: ${wording(item)}`,
          then(() => fix(item)),
          { look: "quiet.square", glyph: "pencil" },
        ),
      button(
        `Forget: ${wording(item)}`,
        then(() => forget(item)),
        { look: "quiet.square.bad", glyph: "trash" },
      ),
    );
  return h(
    "section.card.stack.tight",
    h("h2.row", h(`span.badge.${tone}`, icon(glyph)), title),
    items.length > 0 && h("ul.rows", items.map(row)),
    kind === "goal" && button("Add a goal", then(addGoal), { glyph: "plus" }),
  );
}

function origin({ session_id, learned_at }) {
  if (!session_id) return `You added this on ${day(learned_at)}`;
  const call = `your call on ${day(learned_at)}`;
  return ["From ", account.me.guest ? call : h("a", { href: `#/report/${session_id}` }, call)];
}
