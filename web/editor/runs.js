// Run: plays the draft against the chosen opponents, and follows it to its result.

import { Failure, atMost, call, follow, sourceForm } from "./api.js";
import { Opponents } from "./opponents.js";
import { contestPath, kept, part, reveal, say } from "./page.js";
import { showPanel } from "./panels.js";
import { showProfile } from "./profile.js";
import { showResult, showSoFar } from "./result.js";

/** How long a run waits for the draft to be saved, in milliseconds. */
const SAVE_WAIT = 1000;

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {import("./problems.js").Problems} problems
 * @param {() => void} refreshLibrary
 */
export function offerRuns(workspace, problems, refreshLibrary) {
  const seed = part("seed", HTMLInputElement);
  const opponents = new Opponents();
  seed.value = kept.get("seed") ?? shortSeed();
  /** @type {{request: string, asked: boolean, id?: number} | undefined} the run that is awaited; an earlier one's answer is dropped */
  let awaited;
  let sending = Promise.resolve(0);

  /**
   * @param {string} state
   * @param {string} [text]
   */
  function tell(state, text = "") {
    part("game").dataset.state = state;
    const isBusy = state === "queued" || state === "running";
    part("run").setAttribute("aria-busy", `${isBusy}`);
    part("stop", HTMLButtonElement).disabled = !isBusy;
    part("run-status").textContent = text;
  }

  /**
   * Asks for a run, and gives its id. If an opponent has been renamed or has left, asks once more.
   * @param {FormData} form
   * @returns {Promise<number>}
   */
  async function start(form) {
    const post = async () => {
      form.set("opponents", opponents.names.join(","));
      return (await call("POST", `${contestPath}/runs`, form)).id;
    };
    return post().catch(async (error) => {
      if (error.field !== "opponents") throw error;
      await opponents.refresh();
      return post();
    });
  }

  /**
   * @param {boolean} asked by the visitor, rather than as the editor opens
   * @param {boolean} [profiled]
   */
  async function run(asked, profiled = false) {
    while (workspace.sending) await workspace.sending;
    const { draft } = workspace;
    const { files } = draft;
    const request = JSON.stringify([files, seed.value, opponents.ids, profiled]);
    if (asked && !profiled) showPanel("game", { stay: true });
    if (awaited?.request === request) return void (awaited.asked ||= asked);
    /** @type {NonNullable<typeof awaited>} */
    const own = (awaited = { request, asked });
    const form = sourceForm(files);
    form.set("seed", seed.value.replace(/\s/g, ""));
    form.set("profile", `${profiled}`);
    form.set("replace", "true");
    tell("running", say("running"));
    part("profile-status").textContent = profiled ? say("profiling") : "";

    /** @param {string} text */
    const fail = (text) => {
      if (awaited !== own) return;
      tell("failed", text);
      if (own.asked) showPanel("game");
    };
    const isOver = (/** @type {{id: number, status: string, waiting: string | null, turns_played: number}} */ run) => {
      if (awaited !== own || !["queued", "running"].includes(run.status)) return true;
      const progress = run.turns_played > 0 ? say("turns-played", { count: run.turns_played }) : say("running");
      const why = run.waiting ? say(`wait-${run.waiting}`) : "";
      tell(run.status, run.status === "queued" ? why || progress : `${progress} ${why}`.trim());
      if (run.turns_played > 0) showSoFar(run.id, run.turns_played);
      return false;
    };
    try {
      // The server's history takes the saved draft for what was run.
      await atMost(SAVE_WAIT, draft.save());
      if (awaited !== own) return;
      // One at a time, or an earlier run could arrive last and replace this one.
      const id = await (sending = sending.catch(() => 0).then(() => start(form)));
      own.id = id;
      if (!awaited) cancel(id);
      const against = opponents.ids.join();
      if (asked) draft.keepSent("run", files);
      const answer = await follow(() => call("GET", `/runs/${id}?wait=1`), isOver, 0, () => fail(say("run-away")));
      if (awaited !== own) return;
      if (answer.status === "cancelled") return tell("cancelled", say("replaced-run"));
      // The game may have been mended, and its tracebacks then speak of the new library.
      if (asked) refreshLibrary();
      const first = problems.show(answer, files);
      tell(answer.status, answer.game ? "" : say("refused"));
      showProfile(answer.profile);
      if (answer.game) {
        showResult(id, answer.game, against, own.asked);
        seed.value ||= `${answer.game.seed}`;
        kept.set("seed", seed.value);
      }
      if (!own.asked) return;
      if (!answer.profile) showPanel("game", { stay: true });
      // The cursor and the page stay where they are if the visitor has gone on typing.
      if (draft.files !== files) return;
      if (first) workspace.code.goTo(first);
      reveal(part(!problems.hasErrors || answer.profile ? "panel-pane" : "code-pane"));
    } catch (error) {
      fail(error instanceof Failure ? error.message : say("run-broke"));
      if (!(error instanceof Failure)) throw error;
    } finally {
      if (awaited === own) awaited = undefined;
      if (!awaited) part("profile-status").textContent = "";
    }
  }

  /** If the request is lost, the next run ends this one. */
  const cancel = (/** @type {number} */ id) => call("POST", `/runs/${id}/cancel`).catch(() => {});

  part("stop").addEventListener("click", () => {
    if (awaited?.id) cancel(awaited.id);
    awaited = undefined;
    tell("cancelled", say("stopped"));
    part("profile-status").textContent = "";
    workspace.code.focus();
  });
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
  workspace.addEventListener("language", () => (problems.show({}, []), run(false)));
  run(false);
}

/** One that fits its field, and can be read out to a team mate. */
function shortSeed() {
  return `${Math.floor(Math.random() * 1_000_000)}`;
}
