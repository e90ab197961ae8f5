// The list of classes, and the frame of one class.
import { h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { ask, button, empty, field } from "../shared/widgets.js";
import { count } from "../shared/words.js";
import { backTo, go, heading, select } from "./frame.js";
import { lessonTab } from "./lesson.js";
import { pupilsTab } from "./pupils.js";
import { resultsView } from "./results.js";
import { rulesTab, teacherChoice } from "./rules.js";
import { api, get, isAdmin, staff } from "./staff.js";

const TABS = [
  ["", "Results", resultsTab],
  ["lesson", "Tomorrow", lessonTab],
  ["pupils", "Pupils", pupilsTab],
  ["settings", "Settings", rulesTab],
];

export async function classesScreen() {
  const [{ classes }, teachers] = await Promise.all([get("/classes"), teachersToChoose()]);
  const create = button("New class", () => newClass(teachers), { look: "primary", glyph: "plus" });
  const teacherOf = (each) => teachers.find(({ id }) => id === each.teacher_id)?.name;
  const tile = (each) =>
    h(
      "li",
      h(
        "a.card.row.tile",
        { href: `#/class/${each.id}` },
        h("span.badge.brand", icon("book")),
        h(
          "span.grow",
          h("b", each.name),
          h(
            "span.muted.small",
            [count(each.pupils, "pupil"), teacherOf(each)].filter(Boolean).join(" · "),
          ),
        ),
        icon("next"),
      ),
    );
  return [
    heading("Classes", !isAdmin() && `Hello, ${staff.me.name}.`, classes.length > 0 && create),
    classes.length
      ? h("ul.tiles", classes.map(tile))
      : h(
          "div.card",
          empty(
            "book",
            "No classes yet",
            "Make one, add your class list, and print the sign-in cards.",
            create,
          ),
        ),
  ];
}

const teachersToChoose = async () => (isAdmin() ? (await get("/admin/teachers")).teachers : []);

async function newClass(teachers) {
  const ages = [
    ["minor", "Children, under 18"],
    ["adult", "Adults"],
  ];
  const { adults_only } = await get("/config");
  const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions();
  let made;
  await ask("New class", {
    body: [
      field("Class name", {
        name: "name",
        required: true,
        maxlength: 80,
        placeholder: "Year 5 Maple",
      }),
      select("Who is in it", adults_only ? ages.slice(1) : ages, null, { name: "age_group" }),
      isAdmin() && teacherChoice(teachers),
    ],
    confirm: "Make the class",
    submit: async (fields) => {
      made = await api("POST", "/classes", {
        ...fields,
        teacher_id: fields.teacher_id || null,
        timezone,
      });
    },
  });
  if (made) go(`class/${made.id}/pupils`);
}

export async function classScreen(id, tab) {
  const group = await get(`/classes/${id}`);
  const chosen = TABS.find(([path]) => path === tab) ?? TABS[0];
  const link = (each) =>
    h(
      "a",
      { href: `#/class/${id}/${each[0]}`, "aria-current": each === chosen ? "page" : null },
      each[1],
    );
  return [
    h(
      "div.no-print",
      backTo("", "Classes"),
      heading(group.name, null, h("p.pill.brand", "Class code", h("span.code", group.code))),
    ),
    h("nav.tabs.no-print", { "aria-label": "This class" }, TABS.map(link)),
    await chosen[2](group),
  ];
}

function resultsTab(group) {
  const add = h("a.button.primary", { href: `#/class/${group.id}/pupils` }, "Add pupils");
  return resultsView(
    group.id,
    empty("person", "No pupils yet", "Their levels appear here after their first calls.", add),
  );
}
