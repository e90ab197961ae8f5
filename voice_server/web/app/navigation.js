// Addresses such as "#/report/ID", and the frame around the screens.
import { fill, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { closeDialogs, wordmark } from "../shared/widgets.js";

const TABS = [
  ["", "Home", "home"],
  ["memory", "About me", "heart"],
  ["progress", "Progress", "chart"],
  ["settings", "Settings", "settings"],
];
let current = null;

export const route = () => location.hash.slice(2).split("/");

/** Shows the screen before it returns, since sound may only be started within a tap. */
export function go(path, { replace } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", path ? `#/${path}` : location.pathname);
  dispatchEvent(new Event("hashchange"));
}

/** A screen is a function of `{id, left}`, where `left` is an AbortSignal, that gives elements. */
export function show(screen, id) {
  const isFirst = !current;
  current?.abort();
  current = new AbortController();
  closeDialogs();
  const root = fill(document.getElementById("app"), screen({ id, left: current.signal }));
  const heading = root.querySelector("h1");
  document.title = heading.dataset.title ?? heading.textContent;
  heading.tabIndex = -1;
  if (!isFirst) heading.focus();
  scrollTo(0, 0);
}

export function framed(tab, ...content) {
  const link = ([path, label, glyph]) =>
    h("a", { href: `#/${path}`, "aria-current": path === tab ? "page" : null }, icon(glyph), label);
  return h(
    "div.frame",
    h("nav", { "aria-label": "Main" }, wordmark(), TABS.map(link)),
    h("main.stack.loose", content),
  );
}
