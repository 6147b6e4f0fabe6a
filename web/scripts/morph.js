// Brings part of the page up to date in place, so that focus, scrolling and typed text survive.

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function copyAttributes(old, fresh) {
  // Whether a <details> is open is the visitor's choice.
  const ours = (/** @type {string} */ name) => name !== "open";
  for (const name of old.getAttributeNames().filter(ours)) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (ours(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

/** @param {Node} node */
const idOf = (node) => (node instanceof Element ? node.getAttribute("id") : null);

/**
 * Makes `old` like `fresh`, whose nodes it may take. Children with an id are matched by it, others by position.
 * @param {Node} old
 * @param {Node} fresh
 */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  // A replay that is playing, or a form being filled in, is left alone; one with another id replaces it.
  if (old.matches("stallmanite-viewer, [data-keep]")) return;
  copyAttributes(old, fresh);

  const children = [...old.childNodes];
  const named = new Map(children.map((child) => [idOf(child), child]));
  const unnamed = children.filter((child) => !idOf(child));
  const wanted = [...fresh.childNodes].map((child) => {
    const match = idOf(child) ? named.get(idOf(child)) : unnamed.shift();
    if (match?.nodeName !== child.nodeName) return child;
    morph(match, child);
    return match;
  });

  const kept = new Set(wanted);
  for (const child of children) if (!kept.has(child)) child.remove();
  let next = old.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else old.insertBefore(child, next);
  }
}
