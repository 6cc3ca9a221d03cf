/* Requests to an ntfy server. Each throws where it fails. */

/** @typedef {{event: string, topic: string, message: string, expires?: number}} Posted */

/** @type {RequestInit} */
const ANONYMOUS = { credentials: "omit", cache: "no-store" };
const NETWORK_LOGIN = 511; /* an HTTP status */
const ANSWER_MILLISECONDS = 15000;
const SILENCE_MILLISECONDS = 100000; /* a stream has a sign of life every 45 seconds */

/* A web page has answered in place of the relay, as on a network that wants a login. */
export class LoginPage extends Error {}

/**
 * In milliseconds. ntfy.sh allows a request every five seconds, once the first 60 are used.
 * @param {number} failures
 */
export const restAfter = (failures) => 1000 * Math.min(2 ** failures, 30);

/**
 * A poll's messages until its end, or a stream's as they come.
 * @param {string} url
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Posted>}
 */
export async function* readMessages(url, signal) {
  const request = new AbortController();
  const abort = () => request.abort();
  let timer = setTimeout(abort, ANSWER_MILLISECONDS);
  signal.throwIfAborted();
  signal.addEventListener("abort", abort);
  try {
    const response = await fetch(url, { ...ANONYMOUS, signal: request.signal });
    const isPage = response.ok && response.headers.get("Content-Type")?.includes("html");
    if (isPage || response.status === NETWORK_LOGIN) throw new LoginPage();
    if (!response.ok || !response.body) throw new Error(`the relay said ${response.status}`);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part; !(part = await reader.read()).done; ) {
      clearTimeout(timer);
      timer = setTimeout(abort, SILENCE_MILLISECONDS);
      const lines = (rest + part.value).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.filter(Boolean)) {
        const posted = JSON.parse(line);
        if (posted.event === "message") yield posted;
      }
    }
    if (rest.trim()) throw new Error("the answer was cut short, or is not the relay's");
  } finally {
    clearTimeout(timer);
    abort();
  }
}

/**
 * @param {string} url
 * @param {string} body
 */
function postTo(url, body) {
  const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
  return fetch(url, { ...ANONYMOUS, method: "POST", body, signal, keepalive: true });
}

/**
 * A network that wants a login may answer anything with a page of its own.
 * @param {Response} response
 * @returns {Promise<number>}
 */
async function expiryOf(response) {
  const posted = await response.json();
  if (!response.ok || posted.event !== "message") throw new Error("the relay did not take it");
  return posted.expires ?? 0;
}

/**
 * ntfy forgets a message after 12 hours, but keeps one that is delayed until it is due, and the
 * host asks for those too. A server that allows no such delay answers 400.
 * @param {string} topicUrl
 * @param {string} text
 * @returns {Promise<number>} until when it is kept
 */
export async function postLastingly(topicUrl, text) {
  const quietly = `${topicUrl}?priority=1&firebase=no`;
  const kept = await expiryOf(await postTo(quietly, text));
  const copy = await postTo(`${quietly}&delay=3d`, `copy ${text}`);
  return copy.status === 400 ? kept : expiryOf(copy);
}
