// The rules. Try them with `stallmanite game check .`
import { random } from "stallmanite";

export class Game {
  /** @param {number} _seats @param {{ stones: number }} settings */
  constructor(_seats, settings) {
    this.stones = settings.stones + random(6);
    this.seat = 0;
  }

  /** The seats that act now, together; none when the game is over. */
  toMove() {
    return this.stones > 0 ? [this.seat] : [];
  }

  /** All that this seat may know. @param {number} seat */
  view(seat) {
    return { you: seat, stones: this.stones };
  }

  /** Actions come from strangers, so they may be anything. A lost turn's is null. @param {Record<number, any>} actions */
  step(actions) {
    const { seat } = this;
    const taken = actions[seat];
    if (!Number.isInteger(taken) || taken < 1 || taken > Math.min(3, this.stones)) {
      // Losing a turn must never help, so the other seat takes the whole pile.
      [this.stones, this.seat] = [0, 1 - seat];
      return { [seat]: { refused: `${JSON.stringify(taken)} stones cannot be taken, so you lose` } };
    }
    this.stones -= taken;
    if (this.stones > 0) this.seat = 1 - seat;
    return null;
  }

  scores() {
    return [0, 1].map((seat) => Number(this.stones === 0 && seat === this.seat));
  }

  /** Only the viewer calls it, and it must not change the game. */
  draw() {
    const label = { shape: "text", x: 400, y: 60, text: `${this.stones} left`, size: 40, fill: `seat:${this.seat}` };
    const stones = Array.from({ length: this.stones }, (_, n) => {
      return { shape: "circle", x: 50 + 50 * (n % 15), y: 160 + 70 * Math.floor(n / 15), radius: 20, fill: "#9aa7b8" };
    });
    return [label, ...stones];
  }

  // These two are optional. With them, a bot can search: `import { Game } from "game"`.

  /**
   * A game that agrees with the view. Draw by chance whatever the view hides.
   * @param {{ you: number, stones: number }} view
   * @returns {Game}
   */
  static fromView(view) {
    return Object.assign(Object.create(Game.prototype), { stones: view.stones, seat: view.you });
  }

  /** Arrays and objects that `step` changes must be copied too. @returns {Game} */
  copy() {
    return Object.assign(Object.create(Game.prototype), this);
  }
}
