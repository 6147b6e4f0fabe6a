/** Takes as many as it can. Start improving here. @param {{ you: number, stones: number }} view */
export function play(view) {
  return Math.min(3, view.stones);
}
