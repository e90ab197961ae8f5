// The tutor: a speech bubble with a face. An ancestor's `data-mood` sets its expression.
import { svg } from "../shared/dom.js";

export const face = () =>
  svg(
    "svg.face",
    { viewBox: "0 0 120 120", "aria-hidden": true },
    svg("path.head", {
      d: "M52 10h16a44 44 0 0 1 0 88H46l-22 15c-3 2-6 0-5-3l4-23a44 44 0 0 1 29-77z",
    }),
    svg("path.cheeks", { d: "M29 63h3m56 0h3" }),
    svg("path.eyes", { d: "M43 44v6m34-6v6" }),
    svg("path.smile", { d: "M47 68q13 12 26 0" }),
    svg("path.mouth", { d: "M47 65h26a13 15 0 0 1-26 0z" }),
  );
