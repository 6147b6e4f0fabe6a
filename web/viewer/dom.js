import { inkOn } from "./theme.js";

/**
 * An element. Strings become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Leaves unchanged text alone, which spares a layout and keeps the reader's selection.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/**
 * Control characters as their visible symbols, so that a bot or a game can neither hide nor reorder its text.
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/\r?\n$/, "").replace(/\r\n|[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (control) => {
    if (control === "\r\n") return "\n";
    return control < " " ? String.fromCharCode(0x2400 + control.charCodeAt(0)) : "\ufffd";
  });
}

const ICONS = {
  play: "M7 4v16l13-8z",
  pause: "M6 4h4v16H6zm8 0h4v16h-4z",
  replay: "M12 5V1L6 6l6 5V7.5a5.5 5.5 0 1 1-5.5 5.5H4a8 8 0 1 0 8-8z",
  back: "M6 6h2.5v12H6zm12 0v12l-9-6z",
  forward: "M15.5 6H18v12h-2.5zM6 6v12l9-6z",
  close: "M6.4 5 5 6.4l5.6 5.6L5 17.6 6.4 19l5.6-5.6 5.6 5.6 1.4-1.4-5.6-5.6L19 6.4 17.6 5 12 10.6z",
  link: "M7 7h4v2H7a3 3 0 0 0 0 6h4v2H7A5 5 0 0 1 7 7zm6 0h4a5 5 0 0 1 0 10h-4v-2h4a3 3 0 0 0 0-6h-4zm-5 4h8v2H8z",
  help: "M12 3a5.5 5.5 0 0 0-5.5 5.5h3a2.5 2.5 0 1 1 3.8 2.1c-1.6 1-2.8 2.2-2.8 4.9h3c0-1.3.4-1.7 1.5-2.4A5.5 5.5 0 0 0 12 3zm-1.5 15h3v3h-3z",
  fullScreen: "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z",
};

/**
 * Gives a button a picture, and a name for those who cannot see or guess it.
 * @param {HTMLButtonElement} button
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 */
export function setIcon(button, icon, label) {
  if (button.title === label) return;
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", ICONS[icon]);
  svg.append(path);
  button.replaceChildren(svg);
  button.title = label;
  button.setAttribute("aria-label", label);
}

/**
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {() => void} act
 */
export function iconButton(icon, label, act) {
  const button = element("button", { type: "button", class: "icon" });
  setIcon(button, icon, label);
  button.addEventListener("click", act);
  return button;
}

/**
 * A seat's initial on its colour.
 * @param {string} seat
 * @param {import("./words.js").Words} words
 */
export function chip(seat, words) {
  const made = element("span", { class: "chip", "aria-hidden": "true" }, words.initial(seat));
  Object.assign(made.style, { background: words.colour(seat), color: inkOn(words.colour(seat)) });
  return made;
}
