/**
 * Calls any bid on over a third of the dice, and else raises. Start improving here.
 * @param {{ dice: number[], counts: number[], bids: { seat: number, count: number, face: number }[] }} view
 */
export function play({ dice, counts, bids }) {
  const count = bids.at(-1)?.count ?? 0;
  if (count > counts.reduce((sum, each) => sum + each) / 3) return "call";
  return { count: count + 1, face: Math.max(2, ...dice) };
}
