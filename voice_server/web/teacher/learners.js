// For the admin: everyone's results, and links for adults who are in no class.
import { ask, button, empty, field } from "../shared/widgets.js";
import { heading, refresh, showOnce } from "./frame.js";
import { resultsView } from "./results.js";
import { api } from "./staff.js";

export const offerLink = (name, token) =>
  showOnce(
    "Link",
    `Send this to ${name} alone: whoever has it is signed in as them. It is shown only now.`,
    `${location.origin}/#token=${token}`,
  );

export async function learnersScreen() {
  return [
    heading(
      "Learners",
      "Everyone, in a class or not.",
      button("Invite an adult", invite, { look: "primary", glyph: "plus" }),
    ),
    await resultsView(
      null,
      empty("person", "No learners yet", "Invite an adult, or add pupils to a class."),
    ),
  ];
}

async function invite() {
  const { timeZone: timezone } = Intl.DateTimeFormat().resolvedOptions();
  let invited;
  await ask("Invite an adult", {
    body: field("Name", { name: "name", required: true, maxlength: 80 }),
    confirm: "Make their link",
    submit: async ({ name }) => {
      invited = {
        name,
        ...(await api("POST", "/learners", { name, age_group: "adult", timezone })),
      };
    },
  });
  if (invited) await offerLink(invited.name, invited.token).then(refresh);
}
