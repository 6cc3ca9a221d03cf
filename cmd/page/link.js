/* A link, and what follows from its secret and key. See LINKS in grasshopper(5). */
import { fromBase64, hashOf, toBytes, toHex, toText, unpack } from "./bytes.js";

/** @import { Link, State, TableState } from "./types.js" */

export const FORMAT = 1;
const SIGNATURE_BYTES = 64;

/* Its message names one of the troubles in page.html. */
export class LinkTrouble extends Error {}

/**
 * @param {string} prefix
 * @param {string} secret
 */
const topicOf = async (prefix, secret) => prefix + (await hashOf(prefix + secret, 20));

/** @param {string} key */
async function importHostKey(key) {
  try {
    return await crypto.subtle.importKey("raw", fromBase64(key), "Ed25519", false, ["verify"]);
  } catch (error) {
    const isUnknown = error instanceof DOMException && error.name === "NotSupportedError";
    throw new LinkTrouble(isUnknown ? "old-browser" : "damaged");
  }
}

/**
 * @param {string} encoded
 * @returns {string} "" unless it is a web address
 */
function readRelay(encoded) {
  try {
    const { href, protocol } = new URL(toText(fromBase64(encoded)));
    return ["https:", "http:"].includes(protocol) ? href.replace(/\/$/, "") : "";
  } catch {
    return "";
  }
}

/**
 * Passes over what a messenger has put in to wrap it, and over what follows the checksum.
 * @param {string} fragment
 * @returns {Promise<Link>}
 */
export async function readLink(fragment) {
  if (!crypto.subtle) throw new LinkTrouble("insecure");
  const unwrapped = fragment.replace(/%[0-9a-f]{2}/gi, "");
  const [, fields, check] = /^([\w.-]+)\.([0-9a-f]{8})/.exec(unwrapped) ?? [];
  if (!fields || check !== (await hashOf(fields, 8))) throw new LinkTrouble("damaged");
  const [format, kind, secret, key, holds, held] = fields.split(".");
  if (format !== String(FORMAT)) throw new LinkTrouble("old-page");
  const [relay, state] = holds === "relay" ? [readRelay(held), ""] : ["", held];
  if (!relay && !state) throw new LinkTrouble("damaged");
  return {
    fragment,
    kind,
    secret,
    name: await hashOf(`name ${secret}`, 8),
    id: await hashOf(`${secret} ${key}`, 16),
    key: await importHostKey(key),
    relay,
    state,
    topics: {
      states: await topicOf("grasshopper-show-", secret),
      taps: await topicOf("grasshopper-ask-", secret),
      bell: await topicOf("grasshopper-ring-", secret),
    },
  };
}

/**
 * @param {Link} link
 * @param {string} text from anyone
 * @returns {Promise<State | TableState | null>} null unless the host has signed it
 */
export async function readState(link, text) {
  try {
    const bytes = fromBase64(text);
    const [signature, body] = [bytes.slice(0, SIGNATURE_BYTES), bytes.slice(SIGNATURE_BYTES)];
    const isSigned = await crypto.subtle.verify("Ed25519", link.key, signature, body);
    return isSigned ? await unpack(body) : null;
  } catch {
    return null;
  }
}

/**
 * What shows the host that the link's holder wrote the text.
 * @param {Link} link
 * @param {string} text
 */
export async function proofOf(link, text) {
  const method = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", toBytes(link.secret), method, false, ["sign"]);
  return toHex(new Uint8Array(await crypto.subtle.sign("HMAC", key, toBytes(text)))).slice(0, 24);
}
