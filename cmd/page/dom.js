/* Building and changing elements. Text only ever goes in as text. */

/** @type {WeakMap<Element, string>} */
const builtFrom = new WeakMap();

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} press
 */
export function makeButton(label, press, className = "") {
  const button = make("button", className, label);
  button.type = "button";
  button.onclick = press;
  return button;
}

/**
 * Sets the names in a text apart, so that one written from right to left moves nothing around it.
 * @param {string} text
 * @param {string[]} names
 */
export function isolated(text, names) {
  const longestFirst = names.filter(Boolean).sort((one, other) => other.length - one.length);
  const patterns = longestFirst.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  const parts = patterns.length > 0 ? text.split(new RegExp(`(${patterns.join("|")})`)) : [text];
  return parts.map((part, index) => (index % 2 ? make("bdi", "", part) : part)).filter(Boolean);
}

/**
 * Leaves the same text alone, which a screen reader would read again.
 * @param {Element} element
 * @param {string} text
 * @param {string[]} names which may be in it
 */
export function setText(element, text, names = []) {
  if (element.textContent !== text) element.replaceChildren(...isolated(text, names));
}

/**
 * Replaces the children only if the facts differ from last time, so that a finger or the focus
 * stays on its button.
 * @param {Element} parent
 * @param {unknown} facts
 * @param {() => Node[]} build
 */
export function renew(parent, facts, build) {
  const key = JSON.stringify(facts);
  if (builtFrom.get(parent) === key) return;
  const hadFocus = parent.contains(document.activeElement);
  builtFrom.set(parent, key);
  parent.replaceChildren(...build());
  if (hadFocus) byId("headline").focus({ preventScroll: true });
}

/* After a change of screen. */
export function showTop() {
  scrollTo(0, 0);
  byId("title").focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {string} text
 */
export function makeCopyButton(label, text) {
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => setText(button, "Copied"),
      () => setText(button, "Please copy it by hand"),
    );
  const button = makeButton(label, copy);
  return button;
}
