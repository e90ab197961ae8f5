// A class's settings.
import { h } from "../shared/dom.js";
import { ask, button, field, form, section, toast } from "../shared/widgets.js";
import { count } from "../shared/words.js";
import { go, refresh, select } from "./frame.js";
import { api, get, isAdmin } from "./staff.js";

export const teacherChoice = (teachers, chosen) =>
  select("Teacher", [["", "The admin"], ...teachers.map(({ id, name }) => [id, name])], chosen, {
    name: "teacher_id",
    hint: "Sees this class, and gets its safeguarding alerts.",
  });

export async function rulesTab(group) {
  const path = `/classes/${group.id}`;
  const { teachers } = isAdmin() ? await get("/admin/teachers") : {};
  const sorted = (values) => [...new Set(values)].sort((a, b) => a - b);
  const periods = sorted([0, 1, 7, 30, 90, group.retention_days]).map((days) => [
    days,
    days ? `For ${count(days, "day")}` : "Never",
  ]);
  const zones = [...new Set([group.timezone, ...Intl.supportedValuesOf("timeZone")])].map(
    (zone) => [zone, zone.replaceAll("_", " ")],
  );

  async function save(fields) {
    await api("PATCH", path, {
      ...fields,
      push_to_talk: "push_to_talk" in fields,
      daily_minutes: Number(fields.daily_minutes) || null,
      ...(isAdmin() && {
        teacher_id: fields.teacher_id || null,
        retention_days: Number(fields.retention_days),
      }),
    });
    toast("Saved.");
    refresh();
  }

  const erase = () =>
    ask(`Erase ${group.name}?`, {
      body: [
        h(
          "p",
          "Every pupil’s account, memory, reports and alerts go with it. This cannot be undone.",
        ),
        field(`Type ${group.code} to confirm`, {
          name: "code",
          required: true,
          autocomplete: "off",
        }),
      ],
      confirm: "Erase the class",
      danger: true,
      submit: async ({ code }) => {
        if (code.trim().toUpperCase() !== group.code) throw new Error("That is not the code.");
        await api("DELETE", path);
        go("");
      },
    });

  return [
    section(
      "Settings",
      form(
        save,
        h(
          "div.fields",
          field("Class name", { name: "name", value: group.name, required: true, maxlength: 80 }),
          field("Minutes a day", {
            name: "daily_minutes",
            type: "number",
            min: 1,
            max: 1440,
            value: group.daily_minutes,
            placeholder: "No limit",
            hint: "The time that each pupil can spend in calls.",
          }),
          select("Time zone", zones, group.timezone, {
            name: "timezone",
            hint: "The minutes start again at midnight here.",
          }),
          select("Keep transcripts", periods, group.retention_days, {
            name: "retention_days",
            disabled: !isAdmin(),
            hint: "The admin decides this, and pupils can see it.",
          }),
          teachers && teacherChoice(teachers, group.teacher_id),
        ),
        h(
          "label.choice",
          h("input", { type: "checkbox", name: "push_to_talk", checked: group.push_to_talk }),
          h(
            "span.stack.tight",
            h("b", "Hold to talk"),
            h("span.small.muted", "Keeps a neighbour’s words out of a pupil’s lesson and memory."),
          ),
        ),
        h("div", button("Save", null, { look: "primary" })),
      ),
    ),
    h("div", button("Erase this class", erase, { look: "quiet.bad", glyph: "trash" })),
  ];
}
