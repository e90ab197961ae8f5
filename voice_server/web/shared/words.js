// Plain English for the server's names, dates and numbers.

export const LEVELS = {
  A1: "Beginner",
  A2: "Elementary",
  B1: "Intermediate",
  B2: "Upper intermediate",
  C1: "Advanced",
  C2: "Expert",
};

const TAGS = {
  articles: "A, an and the",
  "past-tense": "Talking about the past",
  plurals: "One or many",
  prepositions: "In, on, at and to",
  "subject-verb-agreement": "He goes, they go",
  "missing-verb": "Am, is and are",
  pronouns: "He, she, him and her",
  comparatives: "Comparing things",
  questions: "Asking questions",
  negation: "Saying no and not",
  "sound-th": "The “th” sound",
  "sound-r-l": "The “r” and “l” sounds",
  "sound-v-w": "The “v” and “w” sounds",
  "sound-sh-ch": "The “sh” and “ch” sounds",
};

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const tagName = (tag) =>
  TAGS[tag] ?? capital(tag.replace("sound-", "").replaceAll("-", " "));
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const rounded = (number) => Math.round(number * 10) / 10;

/** Takes a time, or a bare date, which is the same day in every zone. */
export function day(iso) {
  const date = new Date(iso.includes("T") ? iso : `${iso}T12:00`);
  const year = date.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-GB", { day: "numeric", month: "short", year });
}

export const dayAndTime = (iso) =>
  `${day(iso)}, ${new Date(iso).toLocaleTimeString("en-GB", { timeStyle: "short" })}`;
