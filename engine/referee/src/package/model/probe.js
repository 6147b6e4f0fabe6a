// Wraps a package's rules, so that `game check` can probe their forward model. It poses as a game
// for one: each action is a probe of docs/json-abi.md, and the view is the answer.

// @ts-expect-error The referee gives it this name.
import { keep, rewind } from "./stallmanite_chance.js";
// @ts-expect-error It is the package's.
import { Game as Rules } from "./game.js";

/** @param {any} game */
function look(game) {
  const seats = [...(game.toMove() ?? [])];
  return { to_move: seats, views: seats.map((seat) => game.view(seat)), scores: [...game.scores()] };
}

export class Game {
  /** @type {any} */
  model;
  /** @type {unknown} */
  given = null;
  /** @type {unknown} */
  answer = [Rules.prototype.copy && "copy", (Rules.fromView ?? Rules.prototype.fromView) && "from_view"].filter(Boolean);

  /** @param {number} seats @param {object | null} settings */
  constructor(seats, settings) {
    this.game = settings && new Rules(seats, settings);
    keep();
  }

  /** @param {{do: string, with: unknown}[]} actions */
  step({ 0: probe }) {
    if (probe.do === "step") {
      this.game.step(probe.with);
      this.answer = look(this.game);
      return keep();
    }
    if (probe.do === "copy") this.model = this.game.copy();
    if (probe.do === "from_view") {
      if (!Rules.fromView) throw new TypeError("it must be static");
      this.model = Rules.fromView((this.given = probe.with));
    }
    if (probe.do === "try") this.model.step(probe.with);
    if (probe.do === "adopt") this.game = this.model;
    if (probe.do !== "look" && !this.model?.toMove) throw new TypeError("it must return a Game, with its methods");
    this.answer = { ...look(probe.do === "look" ? this.game : this.model), given: this.given, drew: rewind() };
  }

  toMove() {
    return [0];
  }

  view() {
    return this.answer;
  }

  scores() {
    return [0];
  }

  draw() {
    return [];
  }
}
