// What went wrong, in words that a learner can act on.

const BUSY = "The tutor is very busy. Please try again in a minute.";
const SIGNED_OUT = "You were signed out. Please sign in again.";
const ASK_FOR_HELP = "Please tell your teacher, or the person who gave you this link.";
const WORDS = {
  offline: "We cannot connect. Check your internet and try again.",
  bad_token: SIGNED_OUT,
  no_token: SIGNED_OUT,
  forbidden: `You cannot do this here. ${ASK_FOR_HELP}`,
  not_found: "This is not here any more.",
  invalid_request: "Something there is not right. Please check it.",
  unknown_class: "That class code is not right. Look at your card.",
  bad_sign_in: "That name or PIN is not right. Look at your card, or ask your teacher.",
  too_many_tries: "Too many wrong tries. Wait a few minutes, or ask your teacher for a new PIN.",
  no_guests: "Guests cannot come in here.",
  too_many_guests: "There is no room for a guest now. Please try again later.",
  consent_needed: "Before your first call, a parent must say yes. Please ask your teacher.",
  daily_limit: "That is all for today. See you tomorrow!",
  rate_limited: "That was too fast. Wait a little, then try again.",
  busy: BUSY,
  draining: BUSY,
  budget_spent: "The tutor cannot take more calls today. Please come back tomorrow.",
  too_many_calls: "You are in a call on another screen. End that call first.",
  not_for_minors: `This tutor is not ready for children. ${ASK_FOR_HELP}`,
  origin_not_allowed: `Calls do not work from this address. ${ASK_FOR_HELP}`,
  engine_failed: "The tutor had a problem. Please say it again.",
  no_speech: "The tutor did not hear you. Please say it again.",
  bad_message: "The tutor could not read that. Try something shorter.",
  idle: "It was quiet for a long time, so the call ended.",
  call_too_long: "That was a long call! It is saved. You can call again.",
  call_closed: "This call was ended or moved to another screen.",
  cannot_resume: "The call was cut off. What you said is saved.",
  slow_reader: "Your internet is too slow. Try your device's voice, in Settings.",
  not_saved_yet: "Your call is safe. The report may take a little longer.",
  not_reviewed: "This call is not ready yet. Try again in a moment.",

  mic_refused:
    "The microphone is blocked. Tap the icon next to the web address, and allow it. You can also type.",
  mic_insecure:
    "The microphone needs a safe address that starts with https://. Ask for that link. You can type for now.",
  mic_missing: "We cannot find a microphone. You can type instead.",
  mic_failed: "The microphone does not work. Another app may be using it. You can also type.",
};

/** An error that is already in the learner's words. */
export class Plain extends Error {}

export const explain = (error) =>
  error instanceof Plain
    ? error.message
    : (WORDS[error.code] ?? "Something went wrong. Please try again.");
