import { board } from "./board.js";
import { Chart, roundUp } from "./chart.js";
import { controls, playButton } from "./controls.js";
import { element, iconButton } from "./dom.js";
import { Inspector } from "./inspector.js";
import { keyHelp, listenForKeys, playbackKeys } from "./keys.js";
import { followAddress, linkButton } from "./link.js";
import { scoreboard } from "./scoreboard.js";
import { readTheme } from "./theme.js";

/**
 * Puts the parts of the viewer together, and keeps them on the playhead's frame.
 * @param {object} parts
 * @param {HTMLElement} parts.host
 * @param {import("./types.js").Summary} parts.summary
 * @param {import("./types.js").Show} parts.show
 * @param {import("./playhead.js").Playhead} parts.playhead
 * @param {import("./words.js").Words} parts.words
 * @param {AbortSignal} parts.signal
 */
export function assemble({ host, summary, show, playhead, words, signal }) {
  const [compact, linked] = ["compact", "linked"].map((name) => host.hasAttribute(name));
  const view = board(summary, show, playhead, words);
  const scores = scoreboard(summary, show, words);
  const chart = new Chart(show.chartTitle, show, playhead, words);
  const inspector = new Inspector(summary, show, playhead, words, repaint);
  const plot = {
    series: summary.seats.map(({ seat }, index) => ({ seat, values: show.scores[index] })),
    top: roundUp(Math.max(...show.scores.map((values) => Math.max(...Array.from(values))))),
  };
  let theme = readTheme(host);
  let shown = -1;

  function paint() {
    const { frame, time, drift } = playhead;
    view.draw({ time, drift, theme, marks: inspector.marks(frame) });
    if (frame === shown) return;
    shown = frame;
    scores.show(frame);
    if (compact) return;
    chart.draw(plot, frame, theme);
    show.panel?.show(frame);
    inspector.show(frame, theme);
  }

  function repaint() {
    theme = readTheme(host);
    shown = -1;
    paint();
  }

  playhead.addEventListener("move", paint);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint, { signal });
  document.fonts.addEventListener("loadingdone", repaint, { signal });
  host.addEventListener("fullscreenchange", repaint, { signal });

  const main = element("div", { class: "main" }, view.element);
  const side = element("div", { class: "side" }, scores.element);
  const keys = playbackKeys(playhead, words);
  if (compact) {
    view.element.append(playButton(playhead, words));
  } else {
    const extras = linked ? [linkButton(playhead, words, view.announce)] : [];
    keys.push(...inspector.keys);
    if (document.fullscreenEnabled) {
      const toggle = () =>
        void (document.fullscreenElement === host ? document.exitFullscreen() : host.requestFullscreen());
      extras.push(iconButton("fullScreen", words.say("fullScreen"), toggle));
      keys.push({ shown: "F", does: words.say("fullScreen"), keys: { f: toggle } });
    }
    main.append(controls(playhead, show, words, extras));
    side.append(chart.element, show.panel?.element ?? "", inspector.element, keyHelp(keys, words));
  }
  listenForKeys(linked ? document : host, keys, signal);
  if (linked) followAddress(playhead, signal);

  const screen = element("div", { class: `screen ${summary.game}`, tabindex: "-1" }, main, side);
  screen.style.setProperty("--aspect", `${show.aspect}`);
  return { element: screen, inspector };
}
