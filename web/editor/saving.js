// Telling how far a draft is saved, and letting the visitor settle a conflict.

import { draftHistory } from "./history.js";
import { button, clock, element, notify, part, say, setup } from "./page.js";

/** How often an open editor looks for others' changes, in milliseconds. */
const POLL = 8000;

/** @param {import("./workspace.js").Workspace} workspace */
export function showSaving(workspace) {
  function show() {
    const { draft } = workspace;
    const { rival, unsaved } = draft;
    const failure = unsaved ? draft.failure : undefined;
    const state = rival ? "conflict" : failure ? "unsaved" : unsaved ? "saving" : "saved";
    part("saving").dataset.state = state;
    part("saving").textContent = say(`state-${state}`);

    const signIn = element("a", { class: "button small", href: `/sign-in?next=${location.pathname}` }, say("sign-in"));
    const trouble = failure && `${failure.message} ${say(draft.backedUp ? "kept-here" : "keep-open")}`;
    notify("saving", trouble, { actions: failure?.status === 401 ? [signIn] : [], stays: true });

    if (!rival) return notify("conflict");
    const settle = (/** @type {boolean} */ theirs) => {
      workspace.compare();
      draft.resolve();
      if (theirs) workspace.replace(rival.files, "conflict", say("took-theirs"));
      workspace.code.focus();
    };
    const actions = [
      button(say("compare"), () => workspace.compare({ title: say("their-draft"), files: rival.files })),
      button(say("keep-mine"), () => settle(false)),
      button(say("take-theirs"), () => settle(true)),
    ];
    notify("conflict", `${savedBy(rival)} ${say("conflict")}`, { tone: "bad", actions, stays: true });
  }

  workspace.addEventListener("status", show);
  workspace.addEventListener("replaced", (event) => {
    notify("replaced", `${savedBy(/** @type {CustomEvent} */ (event).detail)} ${say("caught-up")}`);
  });
  show();

  const refresh = () => document.hidden || workspace.draft.refresh();
  const saveAll = () => {
    for (const draft of workspace.drafts.values()) draft.save();
    draftHistory.send();
  };
  draftHistory.send();
  setInterval(refresh, POLL);
  addEventListener("focus", refresh);
  addEventListener("online", saveAll);
  document.addEventListener("visibilitychange", () => (document.hidden ? saveAll() : refresh()));
  addEventListener("beforeunload", (event) => {
    const atRisk = [...workspace.drafts.values()].some((draft) => draft.unsaved && !draft.backedUp);
    if (atRisk || draftHistory.atRisk) event.preventDefault();
  });
}

/** @param {import("./page.js").Stored} stored */
function savedBy({ saved_by: name, saved_at: time }) {
  return say(name === setup.login ? "saved-elsewhere" : "saved-by", { name, time: clock(time) });
}
