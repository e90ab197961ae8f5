// Running a class: who is in it, their guardians' consent, and their sign-in cards.
import { fill, h } from "../shared/dom.js";
import { ask, button, section, toast, wordmark } from "../shared/widgets.js";
import { count } from "../shared/words.js";
import { pupilLink, refresh } from "./frame.js";
import { rosterPicker } from "./roster.js";
import { api, get } from "./staff.js";

export async function pupilsTab(group) {
  const path = `/classes/${group.id}`;
  const { users: pupils } = await get(`/admin/stats?class_id=${group.id}&limit=500`);
  const place = h("div.stack");

  function showCards(cards) {
    if (!cards.length) return [toast("The class list is up to date."), refresh()];
    fill(place, cardSheet(group, cards)).querySelector("h2").focus();
  }

  async function newPins(pupil) {
    let cards;
    await ask(pupil ? `A new PIN for ${pupil.name}?` : "New PINs for everyone?", {
      body: h("p", "Old cards stop working, and you get new ones to print."),
      confirm: pupil ? "Make a new PIN" : "Make new PINs",
      submit: async () =>
        ({ cards } = await api("POST", `${path}/pins`, { learner_ids: pupil ? [pupil.id] : null })),
    });
    if (cards) showCards(cards);
  }

  const consent = (some, given) =>
    api("PUT", `${path}/consent`, { learner_ids: some.map(({ id }) => id), given });
  const consentForAll = () =>
    ask("Has every guardian agreed?", {
      body: h("p", "Your name and today’s date are recorded for each pupil."),
      confirm: "Yes, record it",
      submit: () => consent(pupils, true).then(refresh),
    });

  function line(pupil) {
    const onchange = ({ target }) =>
      consent([pupil], target.checked).then(
        () => toast(`Consent ${target.checked ? "recorded" : "withdrawn"} for ${pupil.name}.`),
        (error) => [(target.checked = !target.checked), toast(error.message)],
      );
    const whose = () => h("span.unseen", ` for ${pupil.name}`);
    return h(
      "li.row.wrap.person",
      h("b.grow", pupilLink(pupil)),
      group.age_group === "minor" &&
        h(
          "label.row.tick",
          h("input", { type: "checkbox", checked: !pupil.needs_consent, onchange }),
          "Guardian’s consent",
          whose(),
        ),
      button(["New PIN", whose()], () => newPins(pupil), { look: "quiet" }),
    );
  }

  const picker = rosterPicker(group, showCards);
  if (!pupils.length) return fill(place, section("Add your pupils", picker));
  return fill(
    place,
    h("details.card", h("summary", "Add pupils"), picker),
    h(
      "section.card.stack",
      h(
        "div.row.wrap.spread",
        h("h2", count(pupils.length, "pupil")),
        h(
          "div.row.wrap",
          pupils.some((pupil) => pupil.needs_consent) &&
            button("Consent for all", consentForAll, { glyph: "check" }),
          button("New cards for all", () => newPins(null), { glyph: "repeat" }),
        ),
      ),
      h("ul.rows", pupils.map(line)),
    ),
  );
}

function cardSheet(group, cards) {
  const card = ({ name, pin }) =>
    h(
      "li.sign-in-card.stack.tight",
      h("div.row.spread", wordmark(), h("span.small.muted", group.name)),
      h(
        "dl",
        h("dt", "Go to"),
        h("dd", location.origin),
        h("dt", "Class code"),
        h("dd.code", group.code),
        h("dt", "Name"),
        h("dd", name),
        h("dt", "PIN"),
        h("dd.code.pin", `${pin.slice(0, 3)} ${pin.slice(3)}`),
      ),
      h("p.small.muted", "Keep your PIN secret."),
    );
  return [
    h(
      "div.row.wrap.spread.no-print",
      h(
        "div",
        h("h2", { tabindex: -1 }, "Sign-in cards"),
        h("p.muted", "Print them now: PINs are not shown again."),
      ),
      h(
        "div.row",
        button("Done", refresh),
        button("Print", () => print(), { look: "primary" }),
      ),
    ),
    /^(localhost|127\.|\[::1)/.test(location.hostname) &&
      h(
        "p.notice.warn.no-print",
        "This address works only on this computer. For pupils’ devices, open the dashboard at the server’s network address before you make cards.",
      ),
    h("ul.sign-in-cards", cards.map(card)),
  ];
}
