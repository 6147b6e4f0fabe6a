// Signing in and changing theme or language leave the page and come back. The way back names the viewer's turn.

/** @param {string} address */
function atTurn(address) {
  const viewer = /** @type {?(Element & {frame?: number})} */ (document.querySelector("stallmanite-viewer[linked]"));
  return viewer?.frame ? `${address.split("#")[0]}#turn=${viewer.frame}` : address;
}

export function keepTurn() {
  for (const form of document.forms) {
    form.addEventListener("formdata", ({ formData }) => {
      const next = formData.get("next");
      if (typeof next === "string") formData.set("next", atTurn(next));
    });
  }
  document.addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a");
    if (!link) return;
    const query = new URLSearchParams(link.search);
    const next = query.get("next");
    if (!next) return;
    query.set("next", atTurn(next));
    link.search = `${query}`;
  });
}
