// Submit: hands the draft in as a new version, and follows its check.

import { Failure, call, follow, sourceForm } from "./api.js";
import { ask } from "./ask.js";
import { clock, contestPath, element, kept, notify, part, say, setup } from "./page.js";

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {import("./problems.js").Problems} problems
 * @param {() => void} accepted
 */
export function offerSubmit(workspace, problems, accepted) {
  /** @param {string} name */
  async function send(name) {
    const { draft } = workspace;
    const form = sourceForm(draft.files);
    form.set("name", name);
    draft.save();
    try {
      const handIn = await call("POST", `${contestPath}/bots?wait=false`, form);
      notify("submit", say("received", { time: clock(handIn.received_at) }), { stays: true });
      awaitCheck(handIn.id, draft);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return error.message;
    }
  }

  /**
   * @param {number} id
   * @param {import("./draft.js").Draft} draft
   */
  async function awaitCheck(id, draft) {
    try {
      const isOver = (/** @type {{status: string}} */ { status }) => status !== "checking";
      const handIn = await follow(`/hand-ins/${id}`, isOver, 300);
      if (handIn.status === "failed") return notify("submit", say("check-failed"), { tone: "bad" });
      if (handIn.status === "refused") {
        notify("submit", say("not-accepted"), { tone: "bad" });
        workspace.choose(draft.language);
        const first = problems.show(handIn);
        if (first) workspace.code.goTo(first);
        return;
      }
      const { name, version } = handIn;
      setup.own = [...new Set([name, ...setup.own])];
      kept.set("bot", name);
      const href = `${contestPath}?bot=${encodeURIComponent(name)}#bot-${encodeURIComponent(name)}`;
      const actions = [element("a", { class: "button small", href }, say("see-leaderboard"))];
      notify("submit", say("accepted", { name, count: version }), { tone: "good", actions });
      accepted();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      notify("submit", error.message, { tone: "bad" });
    }
  }

  part("submit").addEventListener("click", async () => {
    const value = setup.own.find((name) => name === kept.get("bot")) ?? setup.own[0] ?? setup.login;
    const hint = say(setup.own.length > 0 ? "submit-again" : "submit-first");
    await ask({ title: say("submit-title"), label: say("bot-name"), value, hint, confirm: say("submit") }, send);
  });
}
