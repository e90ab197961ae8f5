// A guest's profile lives in this browser. For each visit it is lent to a temporary learner on
// the server, whose token is kept too: if the tab closes before a call has been reviewed, the
// next visit still collects what that call taught.
import { request } from "../shared/api.js";

const PROFILE = "ella_user_memory";
const TOKEN = "voice_tutor_guest_token";
const NAME = "voice_tutor_guest_name";
const COPY_AGAIN_MS = 3000;
let nextCopy = null;
let upToDate = null; // The token of a temporary learner who knows nothing that our copy lacks.

export const hasBeenHere = () =>
  Boolean(localStorage.getItem(PROFILE) ?? localStorage.getItem(TOKEN));
export const keepName = (name) => localStorage.setItem(NAME, name);
const keep = (profile) => localStorage.setItem(PROFILE, JSON.stringify(profile));

/** Gives a token for this visit. A stored profile that is damaged gets a 422. */
export async function arrive() {
  const earlier = localStorage.getItem(TOKEN);
  try {
    if (earlier) keep((await request("POST", "/guests/collect", { token: earlier })).profile);
  } catch (error) {
    if (error.status === 409) return earlier; // Its last call is still being reviewed.
    if (error.status !== 401 && error.status !== 404) throw error;
  }
  localStorage.removeItem(TOKEN);
  const body = { profile: storedProfile(), name: localStorage.getItem(NAME) ?? undefined };
  const { token } = await request("POST", "/guests", { body });
  localStorage.setItem(TOKEN, token);
  return token;
}

function storedProfile() {
  const stored = localStorage.getItem(PROFILE);
  try {
    return JSON.parse(stored) ?? undefined;
  } catch {
    return stored; // The server refuses it, as it does any other damage.
  }
}

export function expectChange() {
  upToDate = null;
  clearTimeout(nextCopy);
}

/** Refreshes our copy, and goes on doing so while a call is being reviewed. It never throws. */
export async function keepCopy({ me, token }) {
  if (!me?.guest) return;
  const held = await request("GET", `/learners/${me.id}/export`, { token }).catch(() => null);
  if (!held || localStorage.getItem(TOKEN) !== token) return;
  keep(held.profile);
  expectChange();
  if (held.sessions.some(({ status }) => status === "live" || status === "reviewing")) {
    nextCopy = setTimeout(() => keepCopy({ me, token }), COPY_AGAIN_MS);
  } else {
    upToDate = token;
  }
}

/** Erases the server's copy. A closing tab cannot read the answer, so ours must be complete. */
export function leave() {
  if (upToDate)
    request("POST", "/guests/collect", { token: upToDate, keepalive: true }).catch(() => {});
  upToDate = null;
}

export function forget() {
  for (const key of [PROFILE, TOKEN, NAME]) localStorage.removeItem(key);
  upToDate = null;
}
