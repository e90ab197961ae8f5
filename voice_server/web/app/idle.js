// A pupil who walks away is signed out, and a guest who leaves takes their profile with them.
import { account, isPupil, signOut } from "./account.js";
import * as guest from "./guest.js";

const IDLE_MS = 5 * 60_000;
const CHECK_MS = 5000;
let activeAt = Date.now();

export function noteActivity() {
  check(); // Timers sleep with the tablet, so the next child's touch may come first.
  activeAt = Date.now();
}

function check() {
  if (isPupil() && Date.now() - activeAt > IDLE_MS) signOut("You were away, so we signed you out.");
}

export function signOutWhenLeft() {
  for (const name of ["pointerdown", "keydown", "input", "wheel"])
    addEventListener(name, noteActivity, true);
  document.addEventListener("visibilitychange", check);
  setInterval(check, CHECK_MS);
  addEventListener("pagehide", () => (isPupil() ? signOut() : guest.leave()));
  addEventListener(
    "pageshow",
    ({ persisted }) => persisted && account.me?.guest && location.reload(),
  );
}
