// Calls the admin API. Paths are relative, so a proxy may put the console under any prefix.

const SESSION = "onefold-session";

export class ApiError extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** The server's last word on who is logged in, shared by all tabs. The cookie that goes with it is out of scripts' reach. */
export function session() {
  return JSON.parse(localStorage.getItem(SESSION));
}

export function whenSessionChanges(listener) {
  window.addEventListener(SESSION, listener);
  window.addEventListener("storage", (event) => event.key === SESSION && listener(event));
}

function setSession(value, hasExpired = false) {
  localStorage.setItem(SESSION, JSON.stringify(value));
  window.dispatchEvent(new CustomEvent(SESSION, { detail: hasExpired }));
}

export async function logIn(claim) {
  setSession(await send("POST", "session", {}, claim));
}

export async function logOut() {
  await send("DELETE", "session");
  setSession(null);
}

export function get(route, query) {
  return send("GET", route, query);
}

/** For a page that is of use without this answer: it yields `{ error }` in place of failing. */
export function tryGet(route, query) {
  return get(route, query).catch((error) => ({ error }));
}

export function send(method, route, query, body) {
  return request(method, route, query, body === undefined ? null : JSON.stringify(body), "application/json").reply;
}

export function upload(bucket, key, file, onProgress) {
  const transfer = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const query = { bucket, key, transfer, contentType: file.type || "application/octet-stream" };
  const { reply, cancel } = request("PUT", "object", query, file, "application/octet-stream", onProgress);
  // A refusal in the middle of a body reaches a browser as a broken connection, so the server is asked for its cause.
  const explain = async (error) => {
    const cause = error.code === "Unreachable" ? (await tryGet("failure", { transfer })).error : error;
    throw cause.code === "NoSuchFailure" ? new ApiError(error.code, "the file could not be read or sent") : cause;
  };
  return { reply: reply.catch(explain), cancel };
}

export function downloadUrl(bucket, key, versionId = "") {
  return `v1/object?${new URLSearchParams({ bucket, key, versionId, proof: session()?.proof })}`;
}

// Not fetch, which tells nothing of an upload's progress.
function request(method, route, query, body, type, onProgress = null) {
  const http = new XMLHttpRequest();
  const proof = session()?.proof ?? "";
  const reply = new Promise((resolve, reject) => {
    http.open(method, `v1/${route}?${new URLSearchParams(query)}`);
    http.responseType = "json";
    http.timeout = method === "GET" ? 60_000 : 0;
    http.setRequestHeader("Onefold-Proof", proof);
    http.setRequestHeader("Content-Type", type);
    http.upload.onprogress = onProgress && ((event) => onProgress(event.loaded));
    http.onabort = () => reject(new ApiError("Cancelled", "cancelled"));
    http.onerror = () => reject(new ApiError("Unreachable", "the server does not answer"));
    http.ontimeout = http.onerror;
    http.onload = () => {
      if (http.status === 200) {
        resolve(http.response);
      } else if (http.response?.code === "Unauthorized") {
        if (session()?.proof === proof) {
          setSession(null, true);
        }
        reject(new ApiError("Unauthorized", "the session has ended"));
      } else {
        const problem = http.response ?? { code: "Unreachable", message: `the answer was HTTP ${http.status}` };
        reject(new ApiError(problem.code, problem.message));
      }
    };
    http.send(body);
  });
  return { reply, cancel: () => http.abort() };
}
