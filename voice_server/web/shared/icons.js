// Line icons on a 24-unit grid.
import { svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const MIC = "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 18v3";
const PATHS = {
  alert: `${RING}M12 8v5M12 16.5v.1`,
  back: "M15 5l-7 7 7 7",
  bag: "M4 8h16v11H4zM9 8V5h6v3M4 13h16",
  book: "M12 7C10 5 6 5 3 5v13c3 0 7 0 9 2 2-2 6-2 9-2V5c-3 0-7 0-9 2v13",
  chart: "M5 20v-7M12 20V4M19 20V9",
  chat: "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-6l-5 4v-4a4 4 0 0 1-3-4V8a4 4 0 0 1 4-4z",
  check: "M5 13l4.5 4.5L19 7",
  clock: `${RING}M12 7v5l3 2`,
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  flag: "M5 21V4h13l-3 4.5 3 4.5H5",
  hangUp: "M2 12c5-5 15-5 20 0l-2 4-4-1.5v-3a14 14 0 0 0-8 0v3L4 16z",
  heart: "M12 20C-2 11 6 0 12 7.5 18 0 26 11 12 20z",
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  keyboard: "M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8",
  link: "M10 14l4-4M9 10l-3 3a3.5 3.5 0 0 0 5 5l3-3M15 14l3-3a3.5 3.5 0 0 0-5-5l-3 3",
  mic: MIC,
  muted: `${MIC}M4 3l16 18`,
  next: "M9 5l7 7-7 7",
  paw: "M12 12c-3 0-7 7-3 8l3-.5 3 .5c4-1 0-8-3-8zM4.5 10v1.5M9.5 5v2M14.5 5v2M19.5 10v1.5",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21c1-8 15-8 16 0",
  plus: "M12 5v14M5 12h14",
  repeat: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  send: "M12 19V5M6 11l6-6 6 6",
  settings: "M4 7h16M4 17h16M9 4v6M15 14v6",
  slow: "M3 16a7 8 0 0 1 14 0zM17 14h2a2 2 0 1 0-2-2M6 16v3M14 16v3",
  star: "M12 3l2.8 5.8 6.2.9-4.5 4.4 1 6.3-5.5-3-5.5 3 1-6.3L3 9.7l6.2-.9z",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
