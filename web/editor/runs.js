// Run: plays the draft against the chosen opponents, and shows the game and its score.

import { Failure, call, follow, sourceForm } from "./api.js";
import { showPanel } from "./panels.js";
import { showProfile } from "./profile.js";
import { contestPath, element, kept, part, say, setup } from "./page.js";

/** @typedef {{score: number, seed: number, opponents: string}} Result */

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {import("./problems.js").Problems} problems
 */
export function offerRuns(workspace, problems) {
  const seed = part("seed", HTMLInputElement);
  const opponents = chooseOpponents();
  seed.value = kept.get("seed") ?? shortSeed();
  /** @type {{request: string} | undefined} the run that is awaited; an earlier one's answer is dropped */
  let awaited;

  /**
   * @param {string} state
   * @param {string} [text]
   */
  function tell(state, text = "") {
    part("game").dataset.state = state;
    part("run").setAttribute("aria-busy", `${state === "queued" || state === "running"}`);
    part("run-status").textContent = text;
  }

  /**
   * @param {boolean} asked by the visitor, rather than as the editor opens
   * @param {boolean} [profiled]
   */
  async function run(asked, profiled = false) {
    const { draft } = workspace;
    const { files } = draft;
    const request = JSON.stringify([files, seed.value, opponents(), profiled]);
    if (awaited?.request === request) return;
    const own = (awaited = { request });
    const form = sourceForm(files);
    form.set("opponents", opponents().join(","));
    form.set("seed", seed.value.replace(/\s/g, ""));
    form.set("profile", `${profiled}`);
    if (asked && !profiled) showPanel("game");
    tell("running", say("running"));
    if (profiled) part("profile-status").textContent = say("profiling");
    draft.save();
    try {
      const { id } = await call("POST", `${contestPath}/runs`, form);
      const isOver = (/** @type {{status: string}} */ { status }) => {
        if (awaited === own && (status === "queued" || status === "running")) tell(status, say(status));
        return awaited !== own || status === "finished" || status === "refused";
      };
      const answer = await follow(`/runs/${id}?wait=2`, isOver, 0);
      if (awaited !== own) return;
      const first = problems.show(answer);
      tell(answer.status, answer.game ? "" : say("refused"));
      showProfile(answer.profile);
      if (profiled && !answer.profile) showPanel("game");
      if (answer.game) present(id, answer.game, asked);
      // The cursor stays where it is if the visitor has gone on typing.
      if (first && asked && draft.files === files) workspace.code.goTo(first);
    } catch (error) {
      if (awaited === own) tell("failed", error instanceof Failure ? error.message : say("run-broke"));
      if (awaited === own && profiled) showPanel("game");
      if (!(error instanceof Failure)) throw error;
    } finally {
      if (awaited === own) awaited = undefined;
      if (!awaited) part("profile-status").textContent = "";
    }
  }

  /**
   * @param {number} id
   * @param {{seed: number, seats: {bot: string, score: number, rank: number}[]}} game
   * @param {boolean} asked
   */
  function present(id, game, asked) {
    const viewer = document.getElementById("viewer") ?? document.createElement("stallmanite-viewer");
    viewer.setAttribute("journals", `/runs/${id}/journals`);
    viewer.setAttribute("frames", `/runs/${id}/frames`);
    viewer.id = "viewer";
    viewer.toggleAttribute("autoplay", true);
    document.getElementById("no-game")?.replaceWith(viewer);
    seed.value ||= `${game.seed}`;
    kept.set("seed", seed.value);
    const [{ score, rank }, ...others] = game.seats;
    /** @type {Result} */
    const result = { score, seed: game.seed, opponents: others.map(({ bot }) => bot).join() };
    const last = asked ? kept.get("result") : null;
    kept.set("result", result);
    part("score").replaceChildren(
      element("span", { class: "muted" }, say("final-score")),
      element("strong", { class: "figure" }, say("number", { count: score })),
      element("span", {}, say("rank", { rank, count: game.seats.length })),
      last ? comparison(result, last) : "",
    );
  }

  part("run").addEventListener("click", () => run(true));
  part("run-profiled").addEventListener("click", () => run(true, true));
  part("new-seed").addEventListener("click", () => {
    seed.value = shortSeed();
    run(true);
  });
  seed.addEventListener("keydown", (event) => event.key === "Enter" && run(true));
  addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || part("ask", HTMLDialogElement).open) return;
    if (event.key === "Enter") run(true);
    else if (event.key === "s") workspace.draft.save();
    else return;
    event.preventDefault();
  });
  workspace.addEventListener("language", () => (problems.show({}), run(false)));
  run(false);
}

/** One that fits its field, and can be read out to a team mate. */
function shortSeed() {
  return `${Math.floor(Math.random() * 1_000_000)}`;
}

/**
 * @param {Result} now
 * @param {Result} last
 */
function comparison(now, last) {
  const gain = now.score - last.score;
  const fair = now.seed === last.seed && now.opponents === last.opponents;
  const [sign, tone] = gain > 0 ? ["▲ +", "good"] : gain < 0 ? ["▼ −", "bad"] : ["=", ""];
  const change = element("b", { class: fair ? tone : "" }, sign + (gain ? say("number", { count: Math.abs(gain) }) : ""));
  return element("span", { id: "last-score" }, change, " ", say(fair ? "last-run" : "last-run-other", { count: last.score }));
}

/** Wires up the list of opponents, and gives a way to read those that are ticked. */
function chooseOpponents() {
  const menu = part("opponents", HTMLDetailsElement);
  const boxes = [...menu.querySelectorAll("input")].filter((input) => input.type === "checkbox");
  const chosen = () => boxes.filter((box) => box.checked).map((box) => box.value);
  /** @type {string[] | null} */
  const remembered = kept.get("opponents");
  if (boxes.some((box) => remembered?.includes(box.value))) {
    for (const box of boxes) box.checked = remembered?.includes(box.value) ?? false;
  }
  const show = () => {
    const names = chosen();
    for (const box of boxes) box.disabled = !box.checked && names.length >= setup.seats - 1;
    part("opponent-names").textContent = names.join(", ") || say("house-bots");
  };
  menu.addEventListener("change", () => (kept.set("opponents", chosen()), show()));
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    menu.querySelector("summary")?.focus();
  });
  for (const type of ["click", "focusin"]) {
    addEventListener(type, (event) => event.composedPath().includes(menu) || (menu.open = false));
  }
  const filter = part("opponent-filter", HTMLInputElement);
  filter.addEventListener("input", () => {
    const wanted = filter.value.trim().toLowerCase();
    for (const row of menu.querySelectorAll("label")) row.hidden = !row.textContent?.toLowerCase().includes(wanted);
  });
  show();
  return chosen;
}
