/**
 * @typedef {object} Binding
 * @property {string} shown the keys, as the help lists them
 * @property {string} does
 * @property {Record<string, () => void>} keys by `KeyboardEvent.key` in lower case
 */

/**
 * @param {import("./playhead.js").Playhead} playhead
 * @param {import("./words.js").Words} words
 * @returns {Binding[]}
 */
export function playbackKeys(playhead, words) {
  const [toggle, faster] = [() => playhead.toggle(), () => playhead.shiftSpeed(1)];
  return [
    { shown: words.say("space-key"), does: words.say("play-or-pause"), keys: { " ": toggle, k: toggle } },
    {
      shown: "← →",
      does: words.say("step-one"),
      keys: { arrowleft: () => playhead.step(-1), arrowright: () => playhead.step(1) },
    },
    {
      shown: words.say("shift-keys"),
      does: words.say("step-ten"),
      keys: { "shift+arrowleft": () => playhead.step(-10), "shift+arrowright": () => playhead.step(10) },
    },
    {
      shown: words.say("end-keys"),
      does: words.say("start-or-end"),
      keys: { home: () => playhead.stopAt(0), end: () => playhead.stopAt(playhead.last) },
    },
    {
      shown: "− +",
      does: words.say("slower-or-faster"),
      keys: { "-": () => playhead.shiftSpeed(-1), "+": faster, "=": faster },
    },
  ];
}

/**
 * Obeys the bindings, except where the focused element has its own use for the key.
 * @param {EventTarget} scope
 * @param {Binding[]} bindings
 * @param {AbortSignal} signal
 */
export function listenForKeys(scope, bindings, signal) {
  const actions = new Map(bindings.flatMap(({ keys }) => Object.entries(keys)));
  /** @param {KeyboardEvent} event */
  const obey = (event) => {
    const [target] = event.composedPath();
    const key = event.key?.toLowerCase();
    const action = (event.shiftKey && actions.get(`shift+${key}`)) || actions.get(key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
    // The viewer's own lists keep only the keys that it has no use for: up, down and Enter.
    const typedIn = "input:not([type=range], [type=checkbox]), textarea, select:not(.screen *), [contenteditable]";
    const pressed = key === " " ? ", button, summary, [type=checkbox]" : "";
    if (target instanceof Element && target.matches(`${typedIn}, .help *${pressed}`)) return;
    event.preventDefault();
    action();
  };
  scope.addEventListener("keydown", /** @type {EventListener} */ (obey), { signal });
}
