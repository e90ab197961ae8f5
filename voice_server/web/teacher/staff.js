// Who is signed in. The token lasts only as long as the tab, since staff rooms share computers.
import { ApiError, request } from "../shared/api.js";

const TOKEN = "voice_tutor_staff_token";
export const staff = { me: null };
export const token = () => sessionStorage.getItem(TOKEN);
export const keepToken = (value) => sessionStorage.setItem(TOKEN, value);
export const isAdmin = () => staff.me.role === "admin";

export function forgetToken() {
  sessionStorage.removeItem(TOKEN);
  staff.me = null;
}

export async function api(method, path, body, options) {
  try {
    return await request(method, path, { body, token: token(), ...options });
  } catch (error) {
    if (error.code === "bad_token") dispatchEvent(new Event("signedout"));
    throw error;
  }
}

export const get = (path) => api("GET", path);

/** Sends a file as the whole body. */
export async function upload(path, file) {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": "text/csv" };
  const reply = await fetch(path, { method: "POST", headers, body: file }).catch(() => null);
  const content = await reply?.json().catch(() => null);
  if (!content) throw new ApiError("offline", "The file could not be sent. Try again.");
  if (!reply.ok) throw new ApiError(content.error.code, content.error.message, reply.status);
  return content;
}
