import { element, iconButton, setIcon, setText } from "./dom.js";
import { SPEEDS } from "./playhead.js";

/** @import { Playhead } from "./playhead.js" */
/** @import { Words } from "./words.js" */

/**
 * @param {Playhead} playhead
 * @param {Words} words
 */
export function playButton(playhead, words) {
  const button = iconButton("play", words.say("play"), () => playhead.toggle());
  button.classList.add("play");
  playhead.addEventListener("move", () => {
    const ready = playhead.frame === playhead.last ? "replay" : "play";
    const icon = playhead.playing ? "pause" : ready;
    setIcon(button, icon, words.say(icon));
  });
  return button;
}

/**
 * The buttons and the scrubber.
 * @param {Playhead} playhead
 * @param {import("./types.js").Show} show
 * @param {Words} words
 * @param {HTMLElement[]} extras buttons for the row's end
 */
export function controls(playhead, show, words, extras) {
  const scrubber = element("input", { type: "range", min: "0", max: `${show.last}`, "aria-label": words.say("turn") });
  scrubber.addEventListener("input", () => playhead.stopAt(scrubber.valueAsNumber));

  const speeds = SPEEDS.map((speed) => element("option", { value: `${speed}` }, `${words.number(speed)}×`));
  const speed = element("select", { "aria-label": words.say("speed"), title: words.say("speed") }, ...speeds);
  speed.addEventListener("change", () => playhead.setSpeed(Number(speed.value)));

  const caption = element("span", { class: "caption" });
  playhead.addEventListener("move", () => {
    if (speed.value !== `${playhead.speed}`) speed.value = `${playhead.speed}`;
    const text = show.caption(playhead.frame);
    if (text === caption.textContent) return;
    setText(caption, text);
    scrubber.valueAsNumber = playhead.frame;
    scrubber.setAttribute("aria-valuetext", text);
    scrubber.style.setProperty("--played", `${playhead.frame / (show.last || 1)}`);
  });

  const back = iconButton("back", words.say("back"), () => playhead.step(-1));
  const forward = iconButton("forward", words.say("forward"), () => playhead.step(1));
  const parts = [playButton(playhead, words), back, forward, scrubber, caption, speed, ...extras];
  return element("div", { class: "controls" }, ...parts);
}
