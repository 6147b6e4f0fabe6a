// Keeps what a contest's form says of its budget true as the organiser types. The server works it out.

const isPart = (/** @type {string} */ name) => name.startsWith("settings.") || name === "ladder_games";

export function followBudget() {
  const budget = document.getElementById("form-budget");
  const form = budget?.closest("form");
  if (!budget || !form) return;
  let asking = new AbortController();
  form.addEventListener("input", async ({ target }) => {
    if (!(target instanceof HTMLInputElement) || !isPart(target.name)) return;
    asking.abort();
    const { signal } = (asking = new AbortController());
    const query = new URLSearchParams(location.search);
    for (const [name, value] of new FormData(form)) if (isPart(name)) query.set(name, String(value));
    try {
      const html = await (await fetch(`${location.pathname}?${query}`, { signal })).text();
      const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(budget.id);
      budget.replaceChildren(...(fresh?.children ?? []));
    } catch {
      // No figure is better than a stale one.
      if (!signal.aborted) budget.replaceChildren();
    }
  });
}
