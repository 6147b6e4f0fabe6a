import { board } from "./board.js";
import { Chart, scorePlot } from "./chart.js";
import { controls, playButton } from "./controls.js";
import { element, iconButton } from "./dom.js";
import { help } from "./help.js";
import { Inspector } from "./inspector.js";
import { listenForKeys, playbackKeys } from "./keys.js";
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
  const modes = ["compact", "linked", "audience", "embedded"];
  const [compact, linked, audience, embedded] = modes.map((name) => host.hasAttribute(name));
  const view = board(summary, show, playhead, words);
  const scores = scoreboard(summary, show, words);
  const chart = new Chart(show.chartTitle, show, playhead, words);
  const inspector = new Inspector(summary, show, playhead, words, repaint);
  const plot = scorePlot(summary.seats, show.scores);
  let theme = readTheme(host, words.colour);
  let shown = -1;

  function paint() {
    const { frame, time, drift } = playhead;
    view.draw({ time, drift, theme, marks: inspector.marks(frame), audience });
    if (frame === shown) return;
    shown = frame;
    scores.show(frame);
    host.dispatchEvent(new CustomEvent("viewer-frame", { bubbles: true, detail: { frame } }));
    if (compact) return;
    if (!audience) chart.draw(plot, frame, theme);
    show.panel?.show(frame);
    inspector.show(frame, theme);
  }

  function repaint() {
    theme = readTheme(host, words.colour);
    shown = -1;
    paint();
  }

  playhead.addEventListener("move", paint);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint, { signal });
  document.fonts.addEventListener("loadingdone", repaint, { signal });
  host.addEventListener("fullscreenchange", repaint, { signal });

  const overview = element("div", { class: "overview" }, scores.element);
  const panels = element("div", { class: "panels" }, overview);
  const side = element("div", { class: "side" }, panels);
  const screen = element("div", { class: "screen", tabindex: "-1" }, view.element, side);
  screen.style.setProperty("--aspect", `${show.aspect}`);
  screen.style.setProperty("--caption-width", `${show.captionWidth ?? 10.5}em`);
  screen.classList.toggle("crowded", summary.seats.length > 4);
  const keys = playbackKeys(playhead, words);
  if (compact) {
    view.element.append(playButton(playhead, words));
  } else if (audience) {
    side.before(controls(playhead, show, words, []));
    if (show.panel) panels.append(element("div", { class: "details" }, show.panel.element));
  } else {
    const extras = linked ? [linkButton(playhead, words, view.announce)] : [];
    keys.push(...inspector.keys);
    if (show.tips) {
      const tour = { t: () => view.nextTip(1), "shift+t": () => view.nextTip(-1) };
      keys.push({ shown: words.say("tip-keys"), does: words.say("next-tip"), keys: tour });
    }
    if (document.fullscreenEnabled) {
      const toggle = () =>
        void (document.fullscreenElement === host ? document.exitFullscreen() : host.requestFullscreen());
      extras.push(iconButton("fullScreen", words.say("full-screen"), toggle));
      keys.push({ shown: "F", does: words.say("full-screen"), keys: { f: toggle } });
    }
    keys.push({ shown: "?", does: words.say("help"), keys: { "?": () => guide.open() } });
    const guide = help(show.legend ?? words.legend(summary.drawing), keys, host.getAttribute("rules"), words);
    side.before(controls(playhead, show, words, [...extras, guide.button]));
    overview.append(chart.element);
    panels.append(element("div", { class: "details" }, show.panel?.element ?? "", embedded ? "" : inspector.element));
    screen.append(guide.dialog);
  }
  listenForKeys(linked ? document : host, keys, signal);
  // A button that was clicked would keep the focus, and Space would press it again.
  screen.addEventListener("click", (event) => {
    const pressed = event.composedPath().some((it) => it instanceof Element && it.matches("button, summary, input"));
    if (event.detail > 0 && pressed) host.focus();
  });
  if (linked) followAddress(playhead, signal);
  return { element: screen, inspector };
}
