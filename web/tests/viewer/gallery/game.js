// Every kind of shape, and markup in every text. The seats take turns, and each adds its action to its score.
export class Game {
  turn = 0;
  totals = [0, 0];

  toMove() {
    return this.turn < 6 ? [this.turn % 2] : [];
  }

  view() {
    return { turn: this.turn };
  }

  step(actions) {
    const seat = this.turn++ % 2;
    if ([-3, 5].includes(actions[seat])) this.totals[seat] += actions[seat];
    else return { [seat]: "<img src=x onerror=alert(6)> is all that the rules say" };
  }

  scores() {
    return this.totals;
  }

  draw() {
    return [
      { shape: "rect", id: "slider", x: 60 * this.turn, y: 0, width: 40, height: 40, fill: "seat:0", tip: "<b>slider</b>" },
      { shape: "circle", x: 20 + 60 * this.turn, y: 70, radius: 15, fill: "seat:1" },
      { shape: "rect", x: 0, y: 140, width: 80, height: 10, angle: 90, fill: "#ff0000", tip: "turned" },
      { shape: "line", points: [[100, 110], [100, 190]], stroke: "#ff00ff", stroke_width: 6, tip: "line" },
      { shape: "polygon", points: [[120, 110], [180, 110], [120, 190]], fill: "#00ffff", tip: "triangle" },
      { shape: "image", x: 200, y: 120, width: 60, height: 60, file: "green.png" },
      { shape: "text", x: 270, y: 150, align: "left", text: "<svg onload=alert(7)>", size: 30, fill: "#0000ff" },
    ];
  }
}
