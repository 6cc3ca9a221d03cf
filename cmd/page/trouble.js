/* A screen that says why there is nothing to show. The words are in page.html. */
import { byId, makeCopyButton, setText } from "./dom.js";

/** @param {string} name or "" for none */
export function showTrouble(name) {
  for (const section of document.querySelectorAll(".trouble"))
    section.toggleAttribute("hidden", section.id !== name);
  if (!name) return;
  for (const id of ["match", "event", "list", "home", "bell", "age", "notices"])
    byId(id).hidden = true;
  setText(byId("title"), "Grasshopper");
}

/* The two troubles in which the link's holder can help themselves. */
export function offerRemedies() {
  const field = /** @type {HTMLInputElement} */ (byId("pasted"));
  byId("elsewhere").append(makeCopyButton("Copy the link", location.href));
  byId("paste").onsubmit = (event) => {
    event.preventDefault();
    location.hash = field.value.trim().split("#")[1];
  };
}
