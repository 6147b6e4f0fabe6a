// Where the provinces lie, as longitude and latitude in degrees: "2.3,48.6 1.3,47.9" is two points.

/** Land where no unit may go. */
export const IMPASSABLE = "impassable";

/**
 * Groups of today's countries, by their Natural Earth names. A spot goes to the province with the
 * nearest seed of its group. Countries that are not listed are impassable.
 * @type {{countries: string[], seeds: Record<string, string>}[]}
 */
export const LANDS = [
  { countries: ["Portugal"], seeds: { POR: "-8,40" } },
  { countries: ["Spain", "Andorra"], seeds: { SPA: "-4,40" } },
  { countries: ["Morocco", "Algeria", "Tunisia"], seeds: { NAF: "5.5,35", TUN: "9.5,35.3" } },
  { countries: ["Belgium", "Luxembourg"], seeds: { BEL: "4.5,50.6" } },
  { countries: ["Netherlands"], seeds: { HOL: "5.5,52" } },
  { countries: ["Denmark"], seeds: { DEN: "9,56" } },
  { countries: ["Norway"], seeds: { NWY: "9,61" } },
  { countries: ["Sweden"], seeds: { SWE: "15,60" } },
  { countries: ["Finland"], seeds: { FIN: "26,63" } },
  { countries: ["Albania"], seeds: { ALB: "20,41" } },
  { countries: ["Bulgaria"], seeds: { BUL: "25,42.5" } },
  { countries: ["Greece"], seeds: { GRE: "22.6,40.8 23.6,40.2", BUL: "24.7,41.3" } },
  { countries: ["Georgia", "Armenia", "Azerbaijan", "Iran"], seeds: { ARM: "44,40" } },
  { countries: ["Syria", "Iraq", "Lebanon", "Israel", "Palestine", "Jordan", "Saudi Arabia"], seeds: { SYR: "38,35" } },
  {
    countries: ["United Kingdom"],
    seeds: {
      CLY: "-4.8,57.3 -4.7,56.3 -4.6,58.2",
      EDI: "-2.9,57.2 -3.1,56 -2.2,55.4",
      LVP: "-4.4,55.3 -3.3,55.2 -3,54.5 -2.6,53.4",
      YOR: "-1.2,54.5 -0.6,53.5 -1.1,52.9",
      WAL: "-3.6,52.4 -4,50.7 -2.4,51.3 -2.3,52.2",
      LON: "-0.4,51.2 1,52.4 -0.6,52",
    },
  },
  {
    countries: ["France", "Monaco"],
    seeds: {
      BRE: "-4,48.3 -1.5,48 -0.8,49 -1.3,46.9",
      PIC: "0.9,49.6 2.2,49.8 3.5,49.5",
      BEL: "2.4,51 3.4,50.5",
      PAR: "2.5,48.4 1.2,48.1 1.8,47.1",
      BUR: "4.9,49.1 4.8,47.7 6,47.5 3.9,46.5 5.3,46.6",
      GAS: "-0.5,45.6 -0.5,43.6 1.4,45.4 1,43.6 2.3,45.7",
      MAR: "2.8,43.2 4,44.6 5.5,45.3 6,43.7",
      MUN: "7.6,48.1",
      RUH: "6.8,49.2",
    },
  },
  {
    countries: ["Germany"],
    seeds: {
      DEN: "9.2,55.1",
      HOL: "6.6,52.6",
      KIE: "8.2,53.1 10,54 10,52.6 9.7,51.8 10.8,53.5",
      RUH: "7,51.3 7,50 8.3,51.2 7.8,49.9",
      MUN: "8.7,48.5 11.5,48.2 9.9,50.2 11.4,50.4",
      BER: "12.8,53.7 13.2,52.4 12,51.9",
      SIL: "13.5,50.9",
    },
  },
  {
    countries: ["Italy", "San Marino", "Vatican"],
    seeds: {
      PIE: "7.7,45 9.2,45.2 8.8,44.5 9.4,45.9",
      TYR: "10.4,46.3 11.4,46.5",
      VEN: "12,45.6 11,45.1 12.1,44.4 13.3,43.3 12.9,46",
      TUS: "10.4,44 11.3,43.2",
      ROM: "12.4,42.3 13.3,41.7",
      APU: "14.6,42.1 15.9,41.3 17.4,40.7",
      NAP: "14.6,40.9 15.7,40.1 16.4,39",
    },
  },
  {
    countries: [
      "Czechia",
      "Slovakia",
      "Austria",
      "Hungary",
      "Slovenia",
      "Croatia",
      "Bosnia and Herz.",
      "Montenegro",
      "Romania",
    ],
    seeds: {
      BOH: "13.5,49.8 15.5,50 17,49.8 14.5,49.1",
      GAL: "18.9,49.5 21,49.5 25.2,48.1",
      VIE: "15.8,48.2 17.8,48.4 15.6,47.4 17,47.2",
      TYR: "10.5,47.1 12.5,47.1 13.6,47.8",
      TRI: "14.6,46.1 16.4,45.7 17.5,44.4 18,45.3",
      BUD: "19.8,47.5 22,47.9 19.8,46.3 24,46.6 22,45.8",
      RUM: "23.5,44.4 26,44.8 27.2,46.5 26.6,47.7 28.3,44.5",
    },
  },
  {
    countries: ["Serbia", "Kosovo", "Macedonia"],
    seeds: { SER: "20.6,44.2 21.4,42.6 22,41.6", BUD: "20,45.9", ALB: "20.5,41.5" },
  },
  {
    countries: ["Turkey"],
    seeds: {
      CON: "27.5,41.3 29.3,40 27.3,39.9 30.4,40.5",
      ANK: "32.8,40.7 35.5,41 37.6,40.4 33,39.6",
      SMY: "28,38 31,38 34,37.4 37,38.4",
      ARM: "40.6,40.3 43,39 40.5,38.8",
      SYR: "37.2,36.5 40,37",
    },
  },
  {
    countries: ["Poland", "Lithuania", "Latvia", "Estonia", "Belarus", "Ukraine", "Moldova", "Russia", "Kazakhstan"],
    seeds: {
      PRU: "15.5,53.3 18,53.7 21,54.2 17.2,52.9",
      SIL: "15.5,51.8 17.3,51.4 18,50.5",
      WAR: "20,52.2 20.3,51.2 23,51.5 23,52.9 25.3,52.4",
      GAL: "20,49.7 23,49.8 25.3,49",
      BUD: "22.6,48.2",
      RUM: "28.2,47.1 28.8,45.8",
      LVN: "23,55.5 25.5,57 25.7,58.6 26,54.7",
      UKR: "26.6,50.6 30.5,50.3 28.3,48.6 33,49.7",
      MOS: "28.6,53.1 30.6,55.6 37,56.5 35,52.6 44,53.5 55,57 45,58 52,52",
      SEV: "31,47 34,45.2 36,48.3 41,49 41,45 46,47 38,50.4",
      STP: "30.5,59.6 29.6,58 35,60 32,62.3 33,65 35,68 45,62.5 56,63",
      FIN: "28.8,61",
    },
  },
];

/** A point on each piece of land that provinces share. Every other island is impassable. */
export const MAINLANDS = "2.3,48.8 3,35.5 33,39 -1,52 11.8,55.5 10.4,55.3 10,57.3";

/**
 * Waters, each painted over those before it. Only what crosses water counts, so most corners lie
 * inland. The straits of Denmark and Constantinople belong to those provinces. Water that is left
 * unpainted is a lake.
 * @type {Record<string, string>}
 */
export const WATERS = {
  NAO: "-80,30 -80,75 0,88 0,30",
  MAO: "-50,42 -11.5,50.2 -7.5,48.9 -4.4,48.4 2,47 0,15 -40,15",
  NWG: "-4.7,58.3 -16,64.6 -25,72 -25,84 40,84 25,66 8,60 -3,56",
  BAR: "23.5,69.8 21,84 95,78 85,58 33,62",
  NTH: "-2.6,57.4 -1,60.3 1.5,61.5 6,61.2 9,60 9.5,53 4,50 0,51 -2,54 -4.6,56.2 -4,57",
  IRI: "-9.5,51.8 -11.5,50.2 -7.5,48.9 -5.3,50.2 -2,51.3 -2,55.1 -4.6,54.95 -6.3,54.7",
  ENG: "-7.5,48.9 -5.3,50.2 -2,51.3 1,51.2 3.3,51.1 3,49 -1,48 -4.4,48.4",
  HEL: "5.7,53.1 5.3,54.6 6.3,55.7 8.7,55.8 9.4,55 10,53 7,52.6",
  SKA: "7.4,58.3 8.7,56.9 9.2,56 13.5,56 13,60.3 9.5,60.3",
  BAL: "9.4,54 9.4,55.8 13.3,56 16,59 25,58 24,53 12,53",
  BOT: "16,58.7 19.8,58.3 22.2,57.2 25,56 32,59.8 27,66.5 20,66.5 15,61",
  DEN: "9.3,54.9 9.6,56.3 10.6,56.35 13,56.25 13.3,55.5 12.4,54.85 11.4,54.6 10.4,54.7",
  WES: "-6.1,36.6 -5.85,35.6 -4,33 9.5,34 9.4,37 9,39.4 9,41 -1,41",
  LYO: "-0.6,39.2 3,39.6 8.9,40.2 9.1,42.3 11.2,43 10,45 3,44.5 -1,41",
  ION: "9.6,36 9,28 25,28 25,35.2 24,38.5 21,40.5 17,41.5 15,40",
  TYS: "9.3,36.9 9,39.4 8.9,40.2 9.1,42.3 11.2,43 13,42.5 16,40.2 16.4,39 16,38.2 14.5,37.8 12.8,37.8 10.8,36.8 10.3,36.3",
  ADR: "18.2,40.15 19.9,40.4 21,42 14,46.6 11,45.5 12.5,43 15.8,41 17.5,40.65",
  EAS: "24.8,35.15 25,28 38,28 38,38 28,38",
  AEG: "22.4,37.2 22.9,36.7 23.8,35.4 24.8,35.15 26,35.1 28.6,37 28,41.5 22,41.5 21.8,39.2 23.4,38.2 22.9,37.85",
  BLA: "26.8,41.6 27,47.5 40,48 43.5,42 41,40 31,40.6",
  CON: "26.2,40.05 26.9,40.8 28,41.4 29.1,41.25 30.4,40.8 29,39.8 26.5,39.8",
};

/**
 * Where a fleet on a named coast stands, and where a unit stands if not in the roomiest spot.
 * @type {Record<string, string>}
 */
export const POSTS = {
  "BUL/EC": "27.5,43.1",
  "BUL/SC": "25.2,41.2",
  "SPA/NC": "-5,43.2",
  "SPA/SC": "-2.6,37.5",
  "STP/NC": "41,65.3",
  "STP/SC": "30.2,59.7",
  STP: "37,61.5",
  MOS: "38,55.3",
  SEV: "37.5,48.3",
  CLY: "-5,57.5",
  EDI: "-2.5,55.7",
  LVP: "-2.9,54.4",
  YOR: "-0.8,53.8",
  WAL: "-3.6,52.1",
  LON: "0.1,51.4",
  DEN: "9,56.1",
  BAR: "38,71",
  NAF: "1.5,35",
  TUN: "9.3,35.8",
  MAO: "-10,45.5",
  NAO: "-15,57",
  NWG: "2,66",
  ION: "18.5,37",
  ARM: "42.5,39.8",
  SYR: "38.5,35.8",
};

/** The provinces that are tinted at the start, besides the home centres. */
export const HOMELANDS = {
  austria: ["BOH", "GAL", "TYR"],
  england: ["CLY", "WAL", "YOR"],
  france: ["BUR", "GAS", "PIC"],
  germany: ["PRU", "RUH", "SIL"],
  italy: ["APU", "PIE", "TUS"],
  russia: ["FIN", "LVN", "UKR"],
  turkey: ["ARM", "SYR"],
};
