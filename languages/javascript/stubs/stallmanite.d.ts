/** The calls of every game. `play()` runs once a turn, and `console.log` writes to its log. */
declare module "stallmanite" {
  /** The same as `console.log`. */
  function log(...values: unknown[]): void;
  /** A number from 0 to max - 1. The same seed gives the same numbers. */
  function random(max: number): number;
  /** What is left of this turn's own fuel. */
  function fuelLeft(): number;
  /** The fuel left in the game's bank. A turn that has spent its own may draw three turns' worth. */
  function bankLeft(): number;
  /** The number given with `--param NAME=VALUE`, or else `otherwise`, as in every contest. */
  function param(name: string, otherwise: number): number;
  /** Keeps a 32-bit integer for the rest of the game, even through lost turns. */
  function saveInt(name: string, value: number): void;
  /** The integer last saved under this name, or null. */
  function recoverInt(name: string): number | null;
  /** Keeps a copy of a list of 32-bit integers, as `saveInt` keeps one. */
  function saveTab(name: string, values: Iterable<number>): void;
  /** A copy of the list last saved under this name, or null. */
  function recoverTab(name: string): number[] | null;
  /** The text of one of the bot's files, by its path from the bot's folder. */
  function readText(path: string): string;
  /** The bytes of one of the bot's files. */
  function readBytes(path: string): Uint8Array;
  /** The names in one of the bot's folders, by default its own. */
  function listFiles(folder?: string): string[];

  /** The conveyor game, in local coordinates: every seat sees its quarter as red does. */
  namespace conveyor {
    /** The width of the border that is out of play. */
    const BORDER_SIZE: number;
    /** The width of the lanes between two zones. */
    const MIDDLE_SIZE: number;
    /** The widest zone that an organiser may set. */
    const MAX_LOCAL_SIZE: number;
    /** The width of the largest board. */
    const MAX_TERRAIN_SIZE: number;
    /** What a new packet is worth, and what each delivery adds to it. */
    const PACKET_VALUE: number;
    /** Turns in one second of the game's clock. */
    const TURNS_PER_SECOND: number;

    /** Where a belt, a packet or a beam goes. TOP is towards smaller y. */
    type Direction = number;
    /** Where a belt, a packet or a beam goes. TOP is towards smaller y. */
    const Direction: {
      readonly RIGHT: 0;
      readonly TOP: 1;
      readonly LEFT: 2;
      readonly BOTTOM: 3;
      /** The other way. */
      opposite(direction: Direction): Direction;
      /** One step this way from (0, 0). */
      delta(direction: Direction): Pos;
      /** A direction of that seat's frame, on the board. */
      toGlobal(direction: Direction, seat: Seat): Direction;
      /** A direction of the board, as that seat sees it. */
      toLocal(direction: Direction, seat: Seat): Direction;
    };

    /** A quarter of the board, clockwise from the top left. */
    type Seat = number;
    /** A quarter of the board, clockwise from the top left. */
    const Seat: {
      readonly RED: 0;
      readonly BLUE: 1;
      readonly GREEN: 2;
      readonly YELLOW: 3;
      /** The seat that this one delivers to. */
      next(seat: Seat): Seat;
      /** The seat that delivers to this one. */
      previous(seat: Seat): Seat;
    };

    /** What a seat does with its turn. Moves are in its local frame. */
    type Action = number;
    /** What a seat does with its turn. Moves are in its local frame. */
    const Action: {
      readonly PASS: 0;
      readonly REVERSE: 1;
      readonly MOVE_RIGHT: 2;
      readonly MOVE_TOP: 3;
      readonly MOVE_LEFT: 4;
      readonly MOVE_BOTTOM: 5;
      /** The action that moves the beam this way. */
      move(direction: Direction): Action;
    };

    /** A cell: x to the right, and y down. */
    interface Pos {
      /** The column. */
      x: number;
      /** The row. */
      y: number;
    }
    /** A cell: x to the right, and y down. */
    const Pos: {
      (x: number, y: number): Pos;
      new (x: number, y: number): Pos;
      /** The next cell in a direction. */
      step(pos: Pos, direction: Direction): Pos;
      /** How many moves away another cell is. */
      distance(pos: Pos, other: Pos): number;
    };

    /** A colour to draw in. */
    interface Rgb {
      /** From 0 to 255. */
      red: number;
      /** From 0 to 255. */
      green: number;
      /** From 0 to 255. */
      blue: number;
    }
    /** A colour to draw in. */
    const Rgb: {
      (red: number, green: number, blue: number): Rgb;
      new (red: number, green: number, blue: number): Rgb;
    };

    /** A packet on a belt. */
    interface Packet {
      /** The cell that it is on. */
      pos: Pos;
      /** Where it goes this turn. The belt under it has usually flipped since. */
      direction: Direction;
      /** What delivering it scores. */
      value: number;
      /** A number that stays with it. A merge keeps the older packet's. */
      id: number;
    }

    /** An occupied seat, in its own local frame. */
    interface Player {
      /** Where its beam is. */
      beam: Pos;
      /** The x of the active belt of its origin lane. */
      entrance: number;
      /** Its points so far. */
      score: number;
      /** The packets that it has delivered. */
      delivered: number;
      /** The packets that fell off its quarter. */
      dropped: number;
      /** The packets that wait in the factory for its origin lane. */
      owed: number;
    }

    /** Moves the beam one cell this turn. A turn's last action is the one that counts. */
    function moveBeam(direction: Direction): void;
    /** Flips the belt under the beam this turn. */
    function reverse(): void;
    /** Does nothing this turn, which cancels an earlier action. */
    function pass(): void;
    /** Sets this turn's action, in place of any earlier one. */
    function act(action: Action): void;
    /** The turn being played, from 0. */
    function turn(): number;
    /** The round being played, from 1. */
    function round(): number;
    /** The number of rounds in this game. */
    function rounds(): number;
    /** The length of this game, in seconds of its own clock. */
    function duration(): number;
    /** Seconds left on the game's clock. */
    function timeLeft(): number;
    /** Turns until the factory next throws; 0 when it does at the end of this one. */
    function nextThrow(): number;
    /** The width of a zone: 5 by default. */
    function localSize(): number;
    /** Where your beam is. */
    function beam(): Pos;
    /** Your zone as numbers, exactly as the training environments show it. */
    function observation(): number[];
    /** The belt of your origin lane that turns the next packet into your zone. */
    function entrance(): Pos;
    /** Where a belt sends the next packet; null outside your zone and its two lanes. */
    function belt(pos: Pos): Direction | null;
    /** The direction that a belt is not running in; null if it is one-way or absent. */
    function inactiveBelt(pos: Pos): Direction | null;
    /** The packets in your zone and its two lanes, oldest first. */
    function packets(): Packet[];
    /** Your seat. */
    function seat(): Seat;
    /** Your points so far. */
    function score(): number;
    /** A seat's points so far; 0 if it is empty. */
    function scoreOf(seat: Seat): number;
    /** A seat's beam, entrance and tallies; null if it is empty. */
    function player(seat: Seat): Player | null;
    /** Outlines a cell in the viewer for this turn, for you alone. */
    function mark(pos: Pos, colour: Rgb): void;
    /** Writes a short text on a cell in the viewer for this turn, for you alone. */
    function label(pos: Pos, colour: Rgb, text: string): void;

    /** The whole board, in global coordinates, from its top left corner. */
    namespace board {
      /** The width of the board, border included: 14 by default. */
      function terrainSize(): number;
      /** Where your beam is on the board. */
      function beam(): Pos;
      /** Where a seat's beam is; null if the seat is empty. */
      function beamOf(seat: Seat): Pos | null;
      /** Where a belt sends the next packet; null where there is no belt. */
      function belt(pos: Pos): Direction | null;
      /** The direction that a belt is not running in; null if it is one-way or absent. */
      function inactiveBelt(pos: Pos): Direction | null;
      /** The seat whose zone a cell is in; null anywhere else, lanes included. */
      function owner(pos: Pos): Seat | null;
      /** Every packet on the board, oldest first. */
      function packets(): Packet[];
      /** Moves the beam one cell this turn, in a direction of the board. */
      function moveBeam(direction: Direction): void;
      /** A cell of the board in your frame; null outside your zone and its two lanes. */
      function toLocal(pos: Pos): Pos | null;
      /** A cell of your frame, on the board. */
      function toGlobal(pos: Pos): Pos;
      /** A direction of the board, as your seat sees it. */
      function directionToLocal(direction: Direction): Direction;
      /** A direction of your frame, on the board. */
      function directionToGlobal(direction: Direction): Direction;
      /** Outlines any cell of the board for this turn, for you alone. */
      function mark(pos: Pos, colour: Rgb): void;
      /** Writes on any cell of the board for this turn, for you alone. */
      function label(pos: Pos, colour: Rgb, text: string): void;
    }

    /** The referee's own rules, to look ahead with. Cells are global, but for beams. */
    namespace model {
      /** Something that happened in a step. A field that does not apply is null. */
      interface Event {
        /** What happened. */
        kind: "reversed" | "dropped" | "bounced" | "delivered" | "merged" | "thrown";
        /** Where, or for a packet that bounced or dropped, the cell it aimed at. */
        pos: Pos | null;
        /** In whose quarter. */
        seat: Seat | null;
        /** The packet's id. */
        packet: number | null;
        /** What a packet that was delivered or dropped was worth. */
        value: number | null;
        /** The id of the older packet in a merge. */
        into: number | null;
      }

      /** A copy of the game, yours to change. */
      class State {
        private constructor();
        /** Another copy, to try something else in. */
        clone(): State;
        /** Plays a turn with your action, or all four. chance(seat, n) guesses a new entrance. */
        step(actions?: Action | Action[], chance?: (seat: Seat, links: number) => number): void;
        /** Plays a turn as `step` does, and lists what happened. */
        stepObserved(actions?: Action | Action[], chance?: (seat: Seat, links: number) => number): Event[];
        /** Forgets the packets that do not matter, which makes each step cheaper. */
        retainPackets(keep: (packet: Packet) => unknown): void;
        /** The turn about to be played. */
        turn(): number;
        /** Its round, from 1. */
        round(): number;
        /** Turns until the factory next throws. */
        nextThrow(): number;
        /** Seconds left on the game's clock. */
        timeLeft(): number;
        /** Whether the last turn has been played. */
        isOver(): boolean;
        /** A seat's beam, entrance and tallies; null if it is empty. */
        player(seat: Seat): Player | null;
        /** Every packet, oldest first. */
        packets(): Packet[];
        /** Where a belt sends the next packet; null where there is no belt. */
        belt(pos: Pos): Direction | null;
        /** The direction that a belt is not running in; null if it is one-way or absent. */
        inactiveBelt(pos: Pos): Direction | null;
      }

      /** The game as it stands at the start of this turn. */
      function now(): State;
    }
  }

  /** Diplomacy. Powers, places and orders are texts: "france", "STP/NC", "A PAR - BUR". */
  namespace diplomacy {
    /** The seven powers, in the order of their seats. */
    const POWERS: readonly string[];
    /** The codes of all 75 provinces. */
    const PROVINCES: readonly string[];
    /** The 34 supply centres. */
    const CENTRES: readonly string[];
    /** The year in which a game starts. */
    const FIRST_YEAR: number;
    /** A power that owns this many centres wins alone. */
    const CENTRES_TO_WIN: number;

    /** A moment at which orders are given. It prints as S1901M. */
    interface Phase {
      /** From 1901. */
      year: number;
      /** The part of the year. */
      stage: "spring" | "spring_retreats" | "autumn" | "autumn_retreats" | "winter";
      /** Whether units hold, move, support and convoy. */
      isMovement(): boolean;
      /** Whether dislodged units retreat or disband. */
      isRetreat(): boolean;
      /** Whether powers build or remove units. */
      isWinter(): boolean;
    }
    /** A moment at which orders are given. It prints as S1901M. */
    const Phase: {
      (year: number, stage: "spring" | "spring_retreats" | "autumn" | "autumn_retreats" | "winter"): Phase;
      new (year: number, stage: "spring" | "spring_retreats" | "autumn" | "autumn_retreats" | "winter"): Phase;
    };

    /** An army or a fleet. It prints as A PAR, and its orders are texts for `order`. */
    interface Unit {
      /** Whose it is. */
      power: string;
      /** "army" or "fleet". */
      kind: "army" | "fleet";
      /** Where it stands, with the coast if its province has two. */
      location: string;
      /** Where it stands, with no coast. */
      province(): string;
      /** Where it can step to, with no convoy. Two coasts are two steps. */
      steps(): string[];
      /** The provinces that it can step to, with no convoy. */
      reach(): string[];
      /** The fewest steps to a province, or the nearest of several; null with no route. */
      distance(to: string | Iterable<string>): number | null;
      /** The order to stay. */
      hold(): string;
      /** The order to move. */
      moveTo(to: string): string;
      /** The order to move by convoy. */
      moveViaConvoy(to: string): string;
      /** The order to support a unit where it stands. */
      supportHold(other: Unit): string;
      /** The order to support a unit's move. */
      supportMove(other: Unit, to: string): string;
      /** The order to carry an army. */
      convoy(army: Unit, to: string): string;
      /** The order to retreat. */
      retreatTo(to: string): string;
      /** The order to disband, in place of a retreat or in winter. */
      disband(): string;
      /** The order to build this unit. */
      build(): string;
    }
    /** An army or a fleet. It prints as A PAR, and its orders are texts for `order`. */
    const Unit: {
      (power: string, kind: "army" | "fleet", location: string): Unit;
      new (power: string, kind: "army" | "fleet", location: string): Unit;
      /** Reads a unit such as "A PAR" or "F STP/NC". */
      parse(text: string, power: string): Unit;
    };

    /** An order in its parts. It prints as its text. */
    interface Order {
      /** The order in the usual notation. */
      text: string;
      /** What it orders. */
      kind: "hold" | "move" | "move_via_convoy" | "support_hold" | "support_move" | "convoy" | "retreat" | "disband" | "build" | "waive";
      /** Who gives it. */
      power: string;
      /** The unit that is ordered; null in a waive. */
      unit: Unit | null;
      /** The unit that it supports or carries. */
      other: Unit | null;
      /** Where it, or that other unit, goes. */
      destination: string | null;
    }

    /** What became of one order. */
    interface Report {
      /** When it was given. */
      phase: Phase;
      /** The order as it was understood. */
      order: Order;
      /** One word, such as "succeeded", "bounced", "cut" or "illegal". */
      verdict: string;
      /** Why it failed, for people. */
      reason: string | null;
      /** False for what the rules ordered in its power's place. */
      given: boolean;
      /** Whether the unit was driven out. */
      dislodged: boolean;
    }

    /** A board, yours to change: clone it and try orders. */
    class Position {
      private constructor();
      /** Spring 1901. */
      static opening(): Position;
      /** A board with no units, on which every centre is neutral. */
      static empty(phase: Phase | string): Position;
      /** Another copy, to try something else on. */
      clone(): Position;
      /** The phase about to be played. */
      phase(): Phase;
      /** Every unit but the dislodged. */
      units(): Unit[];
      /** A power's units but the dislodged. */
      unitsOf(power: string): Unit[];
      /** The units in these provinces. */
      unitsIn(provinces: string | Iterable<string>): Unit[];
      /** The unit in a province, or null. */
      unitAt(province: string): Unit | null;
      /** The provinces that hold a unit. */
      occupied(): string[];
      /** The provinces that hold a unit of this power. */
      occupiedBy(power: string): string[];
      /** The provinces that hold a fleet. */
      fleets(): string[];
      /** The supply centres that a power owns. */
      centres(power: string): string[];
      /** Who owns a centre; null if it is neutral or no centre. */
      owner(province: string): string | null;
      /** The power that owns 18 centres, or null. */
      solo(): string | null;
      /** Whether this phase has anything for a power to order. */
      hasTurn(power: string): boolean;
      /** The units that must retreat or disband. */
      dislodged(): Unit[];
      /** Where a dislodged unit may retreat to. */
      retreats(unit: Unit): string[];
      /** Where the fleets now at sea, of any power, could carry an army. */
      convoyReach(army: Unit): string[];
      /** The home centres that a power owns and no unit stands in. */
      buildSites(power: string): string[];
      /** How many units a power may build in this phase. */
      buildsDue(power: string): number;
      /** How many units a power must remove in this phase. */
      removalsDue(power: string): number;
      /** Every order that a unit may be given in this phase. */
      legalOrders(unit: Unit): string[];
      /** Each province in which a power has something to order, with its legal orders. */
      legalOrdersOf(power: string): Record<string, string[]>;
      /** Every build open to a power in this phase. */
      legalBuilds(power: string): string[];
      /** Reads an order into its parts. It may still be illegal. */
      parse(text: string, power: string): Order;
      /** Why an order is unreadable or illegal; null if it is legal. */
      check(text: string, power: string): string | null;
      /** Plays this phase with each power's list of orders, and moves on to the next. */
      advance(orders: Record<string, Iterable<string>> | Map<string, Iterable<string>>): void;
      /** Plays this phase as `advance` does, and says what became of each order. */
      adjudicate(orders: Record<string, Iterable<string>> | Map<string, Iterable<string>>): Report[];
      /** Adds a unit. */
      place(unit: Unit): void;
      /** Adds a dislodged unit, with the provinces open to it. */
      placeDislodged(unit: Unit, retreats: string | Iterable<string>): void;
      /** Takes away the unit in a province, and returns it. */
      remove(province: string): Unit | null;
      /** Gives a centre to a power, or with null makes it neutral. */
      setOwner(centre: string, owner: string | null): void;
    }

    /** The power that this bot plays, such as "france". */
    function power(): string;
    /** The phase being played. */
    function phase(): Phase;
    /** How many phases have been played, with or without this power. */
    function turn(): number;
    /** The game ends after this year's autumn, unless a power wins sooner. */
    function lastYear(): number;
    /** A copy of the board. Each call builds it again, so keep it for the turn. */
    function position(): Position;
    /** Gives an order such as "A PAR - BUR". A later one for the same unit replaces it. */
    function order(text: string): string;
    /** Each province in which you have something to order, with its legal orders. */
    function legalOrders(): Record<string, string[]>;
    /** The position as numbers, exactly as the training environments show it. */
    function observation(): number[];
    /** For each of `PROVINCES`, the numbers that `act` takes there now. */
    function legalActions(): number[][];
    /** Gives the orders of a training environment's action: one number for each of `PROVINCES`. */
    function act(action: Iterable<number>): void;
    /** A report for every unit of the last movement phase; none in spring 1901. */
    function lastMovement(): Report[];
    /** The last movement phase's reports, then the retreats, builds and removals since. */
    function recentOrders(): Report[];
    /** A place's code with no coast: "STP" for "STP/NC". */
    function province(location: string): string;
    /** Its English name: "Paris" for "PAR". */
    function provinceName(province: string): string;
    /** What may stand in a province. */
    function terrain(province: string): "land" | "coast" | "sea";
    /** The two coasts of Bulgaria, Spain or St Petersburg; none elsewhere. */
    function coasts(province: string): string[];
    /** Whether a province is a supply centre. */
    function isCentre(province: string): boolean;
    /** The power that starts with this centre and may build in it, or null. */
    function homeOf(province: string): string | null;
    /** A power's home centres. */
    function homes(power: string): string[];
    /** The provinces that border a province. */
    function neighbours(province: string): string[];
    /** The provinces that such a unit could step to from there. */
    function reach(kind: "army" | "fleet", start: string): string[];
    /** The fewest steps that such a unit needs on an empty board; null with no route. */
    function distance(kind: "army" | "fleet", start: string, to: string | Iterable<string>): number | null;
  }
}

interface Console {
  /** Adds a line to this turn's log. */
  log(...values: any[]): void;
  /** Adds a line to this turn's log. */
  warn(...values: any[]): void;
  /** Adds a line to this turn's log. */
  error(...values: any[]): void;
  time(label?: string): void;
  timeEnd(label?: string): void;
}
declare var console: Console;

interface Performance {
  /** The bot's clock, in milliseconds. It advances with the fuel that is used. */
  now(): number;
}
declare var performance: Performance;

/** A deep copy of plain data: objects, arrays, maps and sets. */
declare function structuredClone<T>(value: T): T;
