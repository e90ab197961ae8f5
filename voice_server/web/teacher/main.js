// Chooses the screen for an address such as "#/class/ID/pupils".
import { fill, h } from "../shared/dom.js";
import { closeDialogs, failed, skeleton } from "../shared/widgets.js";
import { alertsScreen } from "./alerts.js";
import { classScreen, classesScreen } from "./classes.js";
import { framed, refreshAlertCount } from "./frame.js";
import { learnersScreen } from "./learners.js";
import { pupilScreen } from "./pupil.js";
import { signInScreen } from "./sign-in.js";
import { forgetToken, get, keepToken, staff, token } from "./staff.js";
import { teachersScreen } from "./teachers.js";

const ALERTS_EVERY_MS = 20_000;
const SCREENS = new Map([
  ["class", classScreen],
  ["pupil", pupilScreen],
  ["alerts", alertsScreen],
  ["learners", learnersScreen],
  ["teachers", teachersScreen],
]);
const root = document.getElementById("app");
let latest = 0;

async function show() {
  const turn = ++latest;
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) {
    forgetToken();
    keepToken(linked);
    history.replaceState(null, "", location.pathname);
  }
  closeDialogs();
  if (!token()) return present(signInScreen(show));
  const [name, ...parts] = location.hash.slice(2).split("/");
  const frame = (content) => (staff.me ? framed(name, content) : h("main.gate", content));
  // A quick answer replaces the old screen directly, with no flash of grey between.
  const slow = setTimeout(() => turn === latest && fill(root, frame(skeleton())), 200);
  let content;
  try {
    staff.me ??= await get("/staff/me");
    content = await (SCREENS.get(name) ?? classesScreen)(...parts.map(encodeURIComponent));
  } catch (error) {
    if (error.status === 403 && !staff.me) dispatchEvent(new Event("signedout"));
    content = [h("h1.unseen", "This page did not load"), h("div.card", failed(error, show))];
  }
  clearTimeout(slow);
  if (turn === latest) present(frame(content));
}

function present(screen) {
  const heading = fill(root, screen).querySelector("h1");
  document.title = `${heading.textContent} · Voice Tutor`;
  heading.tabIndex = -1;
  // Whoever has just chosen one of a class's tabs goes on from there.
  const start = root.querySelector(".tabs [aria-current]") ?? heading;
  start.focus({ focusVisible: false });
  scrollTo(0, 0);
}

addEventListener("hashchange", show);
addEventListener("signedout", () => {
  forgetToken();
  latest += 1;
  closeDialogs();
  present(signInScreen(show, "That sign-in is no longer valid. Please sign in again."));
});
setInterval(() => staff.me && refreshAlertCount().catch(() => {}), ALERTS_EVERY_MS);
show();
