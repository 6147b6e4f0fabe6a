export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16, 64];
export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** A short game is not drawn out below this speed. */
const SLOWEST_PACED = 0.5;
/** A step forward takes at most this many seconds. */
const STEP_SECONDS = 0.6;
/** After a longer gap between two paints, as in a hidden tab, the game goes on from where it was. */
const LONGEST_GAP = 0.25;

/** Where the replay stands. It fires `move` when there is something new to paint, and `end`. */
export class Playhead extends EventTarget {
  frame = 0;
  playing = false;
  speed = 1;
  drift = 0;
  /** In frames. It trails `frame` while a step is being shown. */
  #time = 0;
  #request = 0;

  /** @param {{last: number, pace: number}} show */
  constructor({ last, pace }) {
    super();
    this.last = last;
    this.pace = pace;
  }

  get time() {
    return reducedMotion.matches ? this.frame : this.#time;
  }

  play() {
    if (this.frame === this.last) this.seek(0);
    this.playing = true;
    this.#time = this.frame;
    this.#run();
  }

  pause() {
    this.stopAt(this.frame);
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  /** @param {number} frame */
  seek(frame) {
    this.#time = this.frame = Math.min(this.last, Math.max(0, Math.round(frame)));
    this.#moved();
  }

  /**
   * Pauses on a frame.
   * @param {number} frame
   */
  stopAt(frame) {
    this.playing = false;
    this.seek(frame);
  }

  /**
   * Pauses some frames away. A single step forward is played rather than jumped.
   * @param {number} frames
   */
  step(frames) {
    const from = this.frame;
    this.stopAt(from + frames);
    if (this.frame !== from + 1) return;
    this.#time = from;
    this.#run();
  }

  /** @param {number} speed brought to the nearest of SPEEDS above it */
  setSpeed(speed) {
    this.speed = SPEEDS.find((offered) => offered >= speed) ?? SPEEDS[SPEEDS.length - 1];
    this.#moved();
  }

  /**
   * Takes the highest speed, up to `fastest`, at which the whole game lasts so many seconds.
   * @param {number} seconds
   * @param {number} fastest
   */
  spreadOver(seconds, fastest) {
    const limit = Math.min(fastest, Math.max(SLOWEST_PACED, this.last / this.pace / seconds));
    this.setSpeed(SPEEDS.findLast((offered) => offered <= limit) ?? 0);
  }

  /** @param {number} notches */
  shiftSpeed(notches) {
    this.setSpeed(SPEEDS[SPEEDS.indexOf(this.speed) + notches] ?? this.speed);
  }

  #moved() {
    this.dispatchEvent(new Event("move"));
  }

  #run() {
    cancelAnimationFrame(this.#request);
    let before = performance.now();
    const tick = () => {
      if (!this.playing && this.#time >= this.frame) return;
      this.#request = requestAnimationFrame(tick);
      const now = performance.now();
      this.#advance(Math.min(LONGEST_GAP, (now - before) / 1000));
      before = now;
    };
    this.#request = requestAnimationFrame(tick);
    this.#moved();
  }

  /** @param {number} seconds */
  #advance(seconds) {
    if (!reducedMotion.matches) this.drift += seconds;
    if (!this.playing) {
      this.#time = Math.min(this.frame, this.#time + seconds * Math.max(this.pace, 1 / STEP_SECONDS));
      return this.#moved();
    }
    this.#time = Math.min(this.last, this.#time + seconds * this.pace * this.speed);
    this.frame = Math.floor(this.#time);
    this.playing = this.frame < this.last;
    this.#moved();
    if (!this.playing) this.dispatchEvent(new Event("end"));
  }
}
