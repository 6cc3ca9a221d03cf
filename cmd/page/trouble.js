/* A screen that says why there is nothing to show. The words are in page.html. */
import { byId, setText } from "./dom.js";

/** @param {string} name or "" for none */
export function showTrouble(name) {
  for (const section of document.querySelectorAll(".trouble"))
    section.toggleAttribute("hidden", section.id !== name);
  if (!name) return;
  for (const id of ["match", "event", "list", "home", "bell", "age", "notices"])
    byId(id).hidden = true;
  setText(byId("title"), "Grasshopper");
}
