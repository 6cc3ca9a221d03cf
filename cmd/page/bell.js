/* How a guest has their phone ring. */
import { byId, makeCopyButton, setText } from "./dom.js";

/** @import { Link } from "./types.js" */

/** @param {Link} link */
export const hasBell = (link) => link.kind === "guest" && Boolean(link.relay);

/** @param {Link} link that has one */
export function showBell({ relay, topics }) {
  const [scheme, server] = relay.split("://");
  const subscription = `ntfy://${server}/${topics.bell}${scheme === "http" ? "?secure=false" : ""}`;
  setText(byId("bell-server"), relay);
  setText(byId("bell-topic"), topics.bell);
  byId("bell-app").setAttribute("href", subscription);
  byId("bell-app").before(makeCopyButton("Copy the topic", topics.bell));
}
