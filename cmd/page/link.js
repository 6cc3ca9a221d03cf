/* A link, and what follows from its secret and key. See LINKS in grasshopper(5). */
import { fromBase64, hashOf, toBase64, toBytes, toHex, toText, unpack } from "./bytes.js";

/** @import { Link, State, TableState } from "./types.js" */

export const FORMAT = 1;
const SIGNATURE_BYTES = 64;
const NONCE_BYTES = 12;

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
 * @param {"states" | "taps"} purpose
 * @param {string} secret
 */
async function cipherKey(purpose, secret) {
  const bytes = await crypto.subtle.digest("SHA-256", toBytes(`${purpose} ${secret}`));
  return crypto.subtle.importKey("raw", bytes, "AES-GCM", false, ["encrypt", "decrypt"]);
}

/**
 * @param {CryptoKey} key
 * @param {Uint8Array<ArrayBuffer>} bytes a nonce, and then what is encrypted
 * @returns {Promise<Uint8Array<ArrayBuffer> | null>} null unless that was done with the key
 */
async function decrypt(key, bytes) {
  const method = { name: "AES-GCM", iv: bytes.slice(0, NONCE_BYTES) };
  try {
    return new Uint8Array(await crypto.subtle.decrypt(method, key, bytes.slice(NONCE_BYTES)));
  } catch {
    return null;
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
  const [format, kind, secret, key, holds, ...pieces] = fields.split(".");
  const held = pieces.join(".").replaceAll(".-", "");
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
    statesKey: await cipherKey("states", secret),
    tapsKey: await cipherKey("taps", secret),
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
 * A state is encrypted only for a relay, and not where the link itself holds it.
 * @param {Link} link
 * @param {string} text from anyone
 * @returns {Promise<State | TableState | null>} null unless the host has signed it
 */
export async function readState(link, text) {
  try {
    const posted = fromBase64(text);
    const bytes = (await decrypt(link.statesKey, posted)) ?? posted;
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

/**
 * @param {Link} link
 * @param {string} fields
 */
export async function encryptTap(link, fields) {
  const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
  const hidden = await crypto.subtle.encrypt(
    { name: "AES-GCM", iv },
    link.tapsKey,
    toBytes(fields),
  );
  return toBase64(Uint8Array.of(...iv, ...new Uint8Array(hidden)));
}

/**
 * @param {Link} link
 * @param {string} cipher from anyone
 * @returns {Promise<string>} "" unless it was made with the link
 */
export async function decryptTap(link, cipher) {
  try {
    const bytes = await decrypt(link.tapsKey, fromBase64(cipher));
    return bytes ? toText(bytes) : "";
  } catch {
    return "";
  }
}
