import { element, iconButton } from "./dom.js";

/**
 * What the game's symbols mean and what the keys do, and the button that shows it.
 * @param {(Node | string)[][]} legend
 * @param {import("./keys.js").Binding[]} bindings
 * @param {string | null} rules the address of the game's rules
 * @param {import("./words.js").Words} words
 */
export function help(legend, bindings, rules, words) {
  /** @param {(Node | string)[][]} rows */
  const list = (rows) =>
    element("dl", {}, ...rows.flatMap(([term, means]) => [element("dt", {}, term), element("dd", {}, means)]));
  const close = element("button", { type: "button" }, words.say("close"));
  const link = rules ? element("a", { href: rules }, words.say("rules")) : "";
  const dialog = element(
    "dialog",
    { class: "help", "aria-label": words.say("help") },
    element("header", {}, element("strong", {}, words.say("help")), link, close),
    element(
      "div",
      { tabindex: "0", role: "group", "aria-label": words.say("help") },
      list(legend),
      list(bindings.map(({ shown, does }) => [element("kbd", {}, shown), does])),
    ),
  );
  close.addEventListener("click", () => dialog.close());
  const open = () => dialog.showModal();
  return { dialog, open, button: iconButton("help", words.say("help"), open) };
}
