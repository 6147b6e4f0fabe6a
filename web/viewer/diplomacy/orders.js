import { chip, element } from "../dom.js";

/** @import { Order, Phase } from "./show.js" */
/** @import { Words } from "../words.js" */

/**
 * @param {Order} order
 * @param {Words} words
 */
export const whyFailed = ({ failure }, words) => words.translate(failure ?? "");

/**
 * The phase's orders as text, each failure with its reason.
 * @param {Phase[]} phases
 * @param {string[]} seats
 * @param {Words} words
 */
export function orderList(phases, seats, words) {
  const list = element("div", { class: "scrolls", tabindex: "0", role: "group", "aria-label": words.say("orders") });
  const caption = element("figcaption", {}, words.say("orders"), element("span", {}, words.say("orderKey")));

  /** @param {Order} order */
  const item = (order) =>
    order.failure
      ? element("li", { class: "failed" }, element("code", {}, order.text), ` × ${whyFailed(order, words)}`)
      : element("li", {}, element("code", {}, order.text), order.given ? "" : ` (${words.say("notGiven")})`);

  return {
    element: element("figure", { class: "orders" }, caption, list),
    /** @param {number} frame */
    show(frame) {
      const powers = seats.flatMap((seat) => {
        const own = phases[frame].orders.filter((order) => order.seat === seat);
        const items = own.sort((a, b) => Number(Boolean(a.failure)) - Number(Boolean(b.failure))).map(item);
        return items.length
          ? [
              element(
                "div",
                { class: "power" },
                chip(seat, words),
                element("ul", { "aria-label": words.say(seat) }, ...items),
              ),
            ]
          : [];
      });
      list.replaceChildren(...(powers.length ? powers : [element("p", {}, words.say("noOrders"))]));
    },
  };
}
