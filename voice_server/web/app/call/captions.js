// The words of the call, as bubbles.
import { h } from "../../shared/dom.js";

export function captions() {
  const lines = h("div.lines");
  const element = h("div.captions", { role: "log", "aria-label": "Captions", tabindex: 0 }, lines);
  const add = (who, name, text) =>
    lines.append(h(`p.bubble.${who}`, h("span.unseen", `${name}: `), text));
  let lastHeard = null;

  return {
    element,
    heard({ text, continues }) {
      // The learner had not finished, so this replaces their last words and the answer to them.
      while (continues && lastHeard?.isConnected) lines.lastChild.remove();
      add("learner", "You", text);
      lastHeard = lines.lastChild;
      element.scrollTop = 0;
    },
    said(text, { isFirst }) {
      if (isFirst) add("tutor", "Tutor", text);
      else lines.lastChild.append(text);
    },
  };
}
