import { chip, element } from "../dom.js";

/** @import { Order, Phase } from "./show.js" */
/** @import { Words } from "../words.js" */

/**
 * Why an order failed and what became of its unit, to follow its text.
 * @param {Order} order
 * @param {Words} words
 */
export function outcomeOf({ failure, fate }, words) {
  return (failure ? ` × ${words.translate(failure)}` : "") + (fate ? ` · ${words.say(fate)}` : "");
}

/**
 * The phase's orders as text, each failure with its reason.
 * @param {Phase[]} phases
 * @param {string[]} seats
 * @param {(place: string) => string} nameOf
 * @param {Words} words
 */
export function orderList(phases, seats, nameOf, words) {
  const list = element("div", { class: "scrolls", tabindex: "0", role: "group", "aria-label": words.say("orders") });
  const caption = element("figcaption", {}, words.say("orders"));

  /** @param {Order} order */
  function item(order) {
    const title = [order.at, order.from, order.to].flatMap((place) => (place ? [`${place} = ${nameOf(place)}`] : []));
    const code = element("code", { title: title.join(", ") }, order.text);
    const implied = order.given ? "" : ` (${words.say("not-given")})`;
    return element("li", order.failure ? { class: "failed" } : {}, code, implied, outcomeOf(order, words));
  }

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
                { class: "by-seat" },
                chip(seat, words),
                element("ul", { "aria-label": words.seat(seat) }, ...items),
              ),
            ]
          : [];
      });
      list.replaceChildren(...(powers.length ? powers : [element("p", {}, words.say("no-orders"))]));
    },
  };
}
