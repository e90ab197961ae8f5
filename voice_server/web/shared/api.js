// The server's REST routes.

const DEADLINE_MS = 20_000;

export class ApiError extends Error {
  /** The code is the server's, or "offline" when no answer came. */
  constructor(code, message, status = 0) {
    super(message);
    Object.assign(this, { code, status });
  }
}

/** Gives the reply's JSON, or with `raw` its Blob. Throws an ApiError. */
export async function request(method, path, { body, token, raw, keepalive } = {}) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body !== undefined) headers["Content-Type"] = "application/json";
  const signal = AbortSignal.timeout(DEADLINE_MS);
  let reply, content;
  try {
    reply = await fetch(path, { method, headers, body: JSON.stringify(body), keepalive, signal });
    content = reply.status === 204 ? null : await (raw && reply.ok ? reply.blob() : reply.json());
  } catch {
    throw new ApiError("offline", "The server cannot be reached. Check your connection.");
  }
  if (!reply.ok) throw new ApiError(content?.error?.code, content?.error?.message, reply.status);
  return content;
}
