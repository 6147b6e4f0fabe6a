/**
 * Plays as near the middle as it can. Start improving here.
 * @param {{you: number, rows: number, columns: number[][], open: number[]}} view
 */
export function play(view) {
  const middle = Math.floor(view.columns.length / 2);
  return view.open.reduce((best, x) => (Math.abs(x - middle) < Math.abs(best - middle) ? x : best));
}
