// Builds elements. A string is only ever a text node or an attribute's value, so nobody's text is markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * A function listens: `onclick` to `click`. A name such as `--tone` is a CSS variable.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const fragment = new DocumentFragment();
  for (const child of children.flat()) if (child) fragment.append(child);
  element.replaceChildren(fragment);
}

/**
 * Writing the same text again would drop a selection, and make a screen reader repeat it.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Tomville's own sentences put commands between backticks. Not for anybody else's text, which keeps them.
 * @param {string} sentence
 */
export function withCode(sentence) {
  return sentence.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? h("code", {}, piece) : piece));
}

/**
 * As `setText`, for a sentence of Tomville's own.
 * @param {Element} element
 * @param {string} sentence
 */
export function say(element, sentence) {
  const pieces = withCode(sentence);
  if (element.textContent !== h("p", {}, pieces).textContent) fill(element, pieces);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Child | Child[]} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [look] `primary` or `danger`
 */
export function button(label, onclick, look = "") {
  return h("button", { type: "button", class: `button ${look}`, onclick }, label);
}

/**
 * Makes `parent` hold one element for each item. An element that would look the same is left alone, and
 * one that changed is altered in place, so focus, a selection and a press outlast an update.
 * The elements' listeners must therefore depend on nothing but their key.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Item[]} items
 * @param {(item: Item) => string} keyOf
 * @param {(item: Item) => HTMLElement} draw
 */
export function showList(parent, items, keyOf, draw) {
  const focused = parent.contains(document.activeElement) && document.activeElement;
  const shown = new Map([...parent.children].map((child) => [child.getAttribute("data-key"), child]));
  const wanted = items.map((item) => {
    const key = keyOf(item);
    const fresh = draw(item);
    fresh.dataset.key = key;
    const old = shown.get(key);
    shown.delete(key);
    if (old) patch(old, fresh);
    return old ?? fresh;
  });
  for (const gone of shown.values()) gone.remove();
  let place = parent.firstElementChild;
  for (const element of wanted) {
    if (element === place) place = place.nextElementSibling;
    else parent.insertBefore(element, place);
  }
  // If its item has gone, the keyboard's focus at least stays in the list.
  const heir = focused && (focused.isConnected ? focused : parent.querySelector(":scope > li > button"));
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function patch(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    // The content security policy refuses a style attribute, but not the style object.
    if (name === "style") /** @type {HTMLElement} */ (old).style.cssText = value;
    else old.setAttribute(name, value);
  }
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  for (const [at, child] of after.entries()) {
    const twin = before[at];
    if (!twin) old.append(child);
    else if (twin instanceof Element && child instanceof Element && twin.tagName === child.tagName)
      patch(twin, child);
    else if (!twin.isEqualNode(child)) twin.replaceWith(child);
  }
  for (const extra of before.slice(after.length)) extra.remove();
}
