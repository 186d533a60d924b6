// DOM helpers. A string child becomes a text node, so markup from a user or from the service stays text.

/** @typedef {Node | string | false | null | undefined} Child an absent or empty child is skipped */

/** @type {(children: Child[]) => (Node | string)[]} */
const skipAbsent = children => children.flatMap(child => child ? [child] : []);

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function createElement(name, attributes = {}, ...children) {
  const element = document.createElement(name);
  for (const [attribute, value] of Object.entries(attributes)) element.setAttribute(attribute, value);
  element.append(...skipAbsent(children));
  return element;
}

/**
 * @param {string} className
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function createButton(className, onClick, ...children) {
  const button = createElement('button', { type: 'button', class: className }, ...children);
  button.addEventListener('click', onClick);
  return button;
}

/**
 * Names a button that shows only an icon.
 * @param {HTMLElement} element
 * @param {string} label
 */
export function setLabel(element, label) {
  element.ariaLabel = label;
  element.title = label;
}

/**
 * Skips the update if nothing changed, which preserves the focus, the text selection and a screen reader's position.
 * @param {Element} element
 * @param {Child[]} children
 */
export function updateChildren(element, ...children) {
  const updated = /** @type {Element} */ (element.cloneNode());
  updated.append(...skipAbsent(children));
  if (!updated.isEqualNode(element)) element.replaceChildren(...updated.childNodes);
}
