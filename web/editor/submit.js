// Submit: hands the draft in as a new version, and follows its check.

import { Failure, atMost, call, follow, sourceForm, tolerate } from "./api.js";
import { ask } from "./ask.js";
import { botRoute, own } from "./bots.js";
import { clock, contestPath, kept, notify, part, say, setup } from "./page.js";
import { showTrial } from "./trial.js";

/** How long a hand-in waits to learn whether its bot was renamed, in milliseconds. The deadline may be near. */
const RENAME_WAIT = 2000;

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {import("./problems.js").Problems} problems
 * @param {() => void} changed called when a version is added or made active
 */
export function offerSubmit(workspace, problems, changed) {
  /** The latest hand-in. An earlier one's news is dropped. */
  let latest = 0;

  /** @param {string} typed */
  async function send(typed) {
    while (workspace.sending) await workspace.sending;
    const { draft } = workspace;
    const { files } = draft;
    const meant = own.named(typed);
    if (meant) await atMost(RENAME_WAIT, own.refresh().catch(tolerate));
    const form = sourceForm(files);
    form.set("name", own.bots.find(({ id }) => id === meant?.id)?.name ?? typed);
    draft.keepSent("submit", files);
    try {
      const handIn = await call("POST", `${contestPath}/bots?wait=false`, form);
      latest = handIn.id;
      notify("submit", say("received", { time: clock(handIn.received_at) }), { stays: true, reveal: true });
      awaitCheck(handIn.id, draft.language, files);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return error.message;
    }
  }

  /**
   * @param {number} id
   * @param {string} language
   * @param {import("./page.js").BotFile[]} files
   */
  async function awaitCheck(id, language, files) {
    const isLatest = () => latest === id;
    try {
      const handIn = await follow(() => call("GET", `/hand-ins/${id}`), ({ status }) => status !== "checking", 300);
      if (!isLatest()) return;
      if (handIn.status === "failed") return notify("submit", say("check-failed"), { tone: "bad", reveal: true });
      if (handIn.status === "refused") {
        notify("submit", say("not-accepted"), { tone: "bad", reveal: true });
        workspace.choose(language);
        const first = problems.show(handIn, files);
        if (first && workspace.draft.files === files) workspace.code.goTo(first);
        return;
      }
      const hasNews = handIn.warnings.length + handIn.left_out.length > 0;
      if (hasNews && !problems.hasErrors && workspace.draft.language === language) problems.show(handIn, files);
      const bot = await follow(() => call("GET", botRoute(handIn.name)), () => true, 0);
      kept.set(`bot/${language}`, bot.id);
      await showTrial(bot.id, handIn.version, isLatest, changed);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (isLatest()) notify("submit", error.message, { tone: "bad", reveal: true });
    }
  }

  /** The starter is never offered in place of someone's bot: they have to type its name. */
  function suggest() {
    const { draft } = workspace;
    if (own.bots.length === 0) return setup.botName ?? setup.login;
    if (draft.isStarter) return "";
    const ids = [kept.get(`bot/${draft.language}`), draft.upload?.id];
    return (ids.map((id) => own.bots.find((bot) => bot.id === id)).find(Boolean) ?? own.bots[0]).name;
  }

  /** @param {string} typed */
  function hint(typed) {
    if (own.bots.length === 0) return say("submit-first");
    const bot = own.named(typed);
    if (bot) return say("submit-again", { name: bot.name, count: bot.version });
    const name = own.bots.map((it) => it.name).join(", ");
    return say(!typed && workspace.draft.isStarter ? "submit-starter" : "submit-other", { name });
  }

  part("submit").addEventListener("click", () => {
    workspace.draft.save();
    const question = { title: say("submit-title"), label: say("bot-name"), confirm: say("submit"), hint };
    ask({ ...question, value: suggest(), better: own.refresh().catch(tolerate).then(suggest) }, send);
  });
}
