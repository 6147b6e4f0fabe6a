export function play({ turn }) {
  console.log(`at ${turn}`);
  if (turn === 3) throw new Error("<b>oops</b>");
  return turn === 1 ? "<img src=x onerror=alert(8)>" : 5;
}
