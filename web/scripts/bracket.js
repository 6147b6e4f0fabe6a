/** A finished bracket's box starts at its last round, whose final may be far from the top. */
export function showFinal() {
  const box = document.querySelector("#bracket .from-end .scroll");
  const final = [...(box?.querySelectorAll(".table") ?? [])].at(-1)?.getBoundingClientRect();
  if (!box || !final) return;
  box.scrollTop += final.top + final.height / 2 - box.getBoundingClientRect().top - box.clientHeight / 2;
}
