/**
 * Called once a turn. The game's rules say what the view holds, and what to return.
 * @param {any} view
 */
export function play(view) {
  console.log(view);
  return null;
}
