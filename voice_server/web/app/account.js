// Who is signed in, and requests in their name.
import { request } from "../shared/api.js";
import * as guest from "./guest.js";

const TOKEN = "voice_tutor_token";
const VOICE = "voice_tutor_device_voice";
const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const account = {
  config: null,
  classCode: null,
  farewell: null,
  me: null,
  token: null,
  deviceVoice: false,
};

/** Pupils share tablets, so nothing of theirs is put in the browser's storage. */
export const isPupil = () => Boolean(account.me?.class);

export async function signIn(token) {
  let me = await request("GET", "/me", { token });
  if (!me.class && me.timezone !== timezone) {
    // A zone that the server does not know is no reason to keep anyone out.
    const moved = request("PATCH", `/learners/${me.id}`, { token, body: { timezone } });
    me = { ...me, timezone: (await moved.catch(() => me)).timezone };
  }
  Object.assign(account, {
    me,
    token,
    farewell: null,
    deviceVoice: !me.class && Boolean(localStorage.getItem(VOICE)),
  });
  if (!me.class && !me.guest) localStorage.setItem(TOKEN, token);
}

export const signInAsGuest = async () => signIn(await guest.arrive());

/** Signs in whoever used this browser last, but not a guest on what may be a class's tablet. */
export async function restore() {
  const { guests, classes } = account.config;
  const token = localStorage.getItem(TOKEN);
  try {
    if (token) await signIn(token);
    else if (guests && !classes && guest.hasBeenHere()) await signInAsGuest();
  } catch (error) {
    if (!token && error.status === 422) return; // The welcome screen offers a fresh start.
    if (error.status !== 401) throw error;
    localStorage.removeItem(TOKEN);
    account.farewell ??= "You were signed out. Please ask for a new link.";
  }
}

export async function signOut(farewell) {
  const { token } = account;
  if (account.me.guest) guest.leave();
  else if (isPupil())
    request("POST", "/sign-out", { token, keepalive: true }).catch(() => {}); // It expires anyway.
  else await api("POST", "/sign-out");
  forgetAccount(farewell);
}

export async function eraseEverything() {
  await request("DELETE", `/learners/${account.me.id}`, { token: account.token });
  if (account.me.guest) guest.forget();
  localStorage.removeItem(VOICE);
  forgetAccount("Everything is erased.");
}

function forgetAccount(farewell) {
  if (localStorage.getItem(TOKEN) === account.token) localStorage.removeItem(TOKEN);
  Object.assign(account, { me: null, token: null, farewell });
  dispatchEvent(new Event("signedout"));
}

export async function rename(name) {
  account.me.name = (await mine("PATCH", "", { name })).name;
  if (account.me.guest) guest.keepName(account.me.name);
}

export function chooseDeviceVoice(chosen) {
  account.deviceVoice = chosen;
  if (!isPupil()) localStorage.setItem(VOICE, chosen ? "yes" : "");
}

export async function api(method, path, body, options) {
  const { token, me } = account;
  const changesGuest = me?.guest && method !== "GET";
  try {
    if (changesGuest) guest.expectChange();
    const reply = await request(method, path, { token, body, ...options });
    if (changesGuest) await guest.keepCopy(account);
    return reply;
  } catch (error) {
    if (error.status === 401 && token && token === account.token)
      forgetAccount("You were signed out.");
    throw error;
  }
}

/** A request under the learner's own path. */
export const mine = async (method, path, ...rest) =>
  api(method, `/learners/${account.me.id}${path}`, ...rest);
