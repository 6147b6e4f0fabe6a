// What the viewer's frame expects of a game's drawing script.

/**
 * An occupied seat. `lost` lists the frames of its lost turns, by reason.
 * @typedef {{seat: string, bot: string, rank: number, lost: Record<string, number[]>}} Seat
 */

/**
 * What the server's frames say about any game.
 * @typedef {object} Summary
 * @property {string} drawing the folder whose `show.js` draws it
 * @property {string[]} seatNames all of the game's, occupied or not
 * @property {string[]} colours one for each of those
 * @property {Seat[]} seats
 * @property {string | null} winner
 * @property {boolean} isUnfinished it is still being played
 */

/** @typedef {(number: number, take: (text: string) => void) => void} AskForPart fetches a later part of the frames, and then repaints */

/** @typedef {{x: number, y: number, colour: string, text: string}} Mark */

/**
 * @typedef {object} Scene
 * @property {number} time in frames; the fraction is how far that frame's turn has got
 * @property {number} drift seconds spent playing, for scenery that moves at one pace at any speed
 * @property {Mark[]} marks what the followed bot drew this turn
 * @property {boolean} audience it is on a tournament's stage, where a round is the tournament's
 * @property {import("./theme.js").Theme} theme
 */

/**
 * A game, ready to be shown. Frame n is the position before turn n, with what happens in that turn.
 * @typedef {object} Show
 * @property {number} last the final frame, in which nothing happens
 * @property {number} counted the frames before this one count towards the tallies; sudden death does not
 * @property {number} pace frames a second at normal speed
 * @property {number} aspect the board's width over its height
 * @property {string} label what the board is, for those who cannot see it
 * @property {(Node | string)[][]} [legend] each symbol with its meaning, unless the catalogue has them
 * @property {number} [captionWidth] in ems, if the captions are long
 * @property {string} chartTitle
 * @property {{frame: number, label: string}[]} chapters the chart's divisions
 * @property {ArrayLike<number>[]} scores for each occupied seat, by frame
 * @property {{key: string, label: string, frames: number[][]}[]} [setbacks] frames to jump to, for each occupied seat
 * @property {(frame: number) => string} caption
 * @property {(frame: number) => string} shortCaption names the frame in a log's margin
 * @property {(seat: number, frame: number) => string[]} tallies
 * @property {(frame: number) => string} [banner] news to show over the board
 * @property {(context: CanvasRenderingContext2D, scene: Scene) => void} draw
 * @property {(x: number, y: number, frame: number) => string} describe what lies at a point; both run from 0 to 1
 * @property {(frame: number) => {x: number, y: number, text: string}[]} [tips] the points that the keyboard visits
 * @property {{element: HTMLElement, show: (frame: number) => void}} [panel]
 */

export {};
