// Finds out who is here, and shows the screen that the address names.
import { request } from "../shared/api.js";
import { h } from "../shared/dom.js";
import { explainErrorsWith, failed, toast } from "../shared/widgets.js";
import { account, restore, signIn } from "./account.js";
import { callScreen } from "./call/screen.js";
import { keepCopy } from "./guest.js";
import { signOutWhenLeft } from "./idle.js";
import { go, route, show } from "./navigation.js";
import { explain } from "./problems.js";
import { homeScreen } from "./screens/home.js";
import { memoryScreen } from "./screens/memory.js";
import { progressScreen } from "./screens/progress.js";
import { reportScreen } from "./screens/report.js";
import { settingsScreen } from "./screens/settings.js";
import { welcomeScreen } from "./screens/welcome.js";

const SCREENS = new Map([
  ["call", callScreen],
  ["memory", memoryScreen],
  ["progress", progressScreen],
  ["report", reportScreen],
  ["settings", settingsScreen],
]);
let link = null; // What the address held after its "#", until it has been used.

function render() {
  if (/^#(token|class)=/.test(location.hash)) {
    link = new URLSearchParams(location.hash.slice(1));
    history.replaceState(null, "", location.pathname);
  }
  if (link || !account.config) return start();
  const [name, id] = route();
  if (name !== "call") keepCopy(account);
  show(account.me ? (SCREENS.get(name) ?? homeScreen) : welcomeScreen, id);
}

async function start() {
  try {
    account.config = await request("GET", "/config");
    account.classCode = link?.get("class");
    if (link?.has("token")) await openLink(link.get("token"));
    else if (!account.classCode) await restore();
  } catch (error) {
    return show(() => h("main.splash", h("h1", "Voice Tutor"), failed(error, start)));
  }
  link = null;
  render();
}

async function openLink(token) {
  try {
    await signIn(token);
  } catch (error) {
    if (error.status !== 401 && error.status !== 403) throw error;
    account.farewell = "This link does not work any more. Please ask for a new one.";
    await restore();
    if (account.me) toast("That link does not work, so you are signed in as before.");
  }
}

explainErrorsWith(explain);
signOutWhenLeft();
addEventListener("hashchange", render);
addEventListener("signedout", () => go("", { replace: true }));
render();
