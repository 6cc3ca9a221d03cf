/* Text, bytes and their encodings. */

/** @param {string} text */
export const toBytes = (text) => new TextEncoder().encode(text);

/** @param {Uint8Array} bytes */
export const toText = (bytes) => new TextDecoder().decode(bytes);

/** @param {Uint8Array} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (two) => parseInt(two, 16));

/** @param {Uint8Array} bytes */
export const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes)).replaceAll("=", "");

/**
 * Throws where it is neither base64 nor base64url.
 * @param {string} text
 */
export function fromBase64(text) {
  const binary = atob(text.replaceAll("-", "+").replaceAll("_", "/"));
  return Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
}

/**
 * The start of its SHA-256, in hexadecimal.
 * @param {string} text
 * @param {number} digits
 */
export async function hashOf(text, digits) {
  const hash = await crypto.subtle.digest("SHA-256", toBytes(text));
  return toHex(new Uint8Array(hash)).slice(0, digits);
}

/**
 * The JSON in a zlib stream.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}
