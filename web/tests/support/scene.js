// A contest with a tournament of every format, and the address of every page that shows it.

import { readdirSync } from "node:fs";
import path from "node:path";

import { crasher, house } from "./bots.js";
import { patience, root } from "./browser.js";
import { until } from "./server.js";

const FIRST = ["Belt", "Crate", "Gear", "Turbo", "Rusty", "Greedy", "Night", "Tidy", "Lazy", "Atomic", "Petit", "Iron", "Swift", "Mega", "Zen"];
const LAST = ["Runner", "Flipper", "Hopper", "Sorter", "Wizard", "Shift", "Goblin", "Beam", "Colis", "Mover", "Robot", "Lift", "Loop", "Dock"];
const AWKWARD = ["Le très long nom d un bot écrit en un WE", "搬运机器人", "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW", "ناقل الطرود"];

/** Plain names, with the awkward ones from the 13th on. */
const nameOf = (index) => AWKWARD[index - 12] ?? `${FIRST[index % FIRST.length]} ${LAST[index % LAST.length]}`;

/** Fills the contest `slug` with `size` bots, the first of them `player`'s. Gives the pages by who may see them. */
export async function setScene(server, slug, size, player) {
  const limit = patience * Math.ceil(size / 20);
  const deadline = new Date(Date.now() + 7 * 86_400_000).toISOString();
  await server.contest(slug, { deadline, description: "Four bots, one factory floor, one afternoon." });
  const modules = readdirSync(path.join(root, "bots/wasm/conveyor")).map((file) => house(path.parse(file).name));
  await server.upload(slug, nameOf(0), crasher("oops"), player);
  await server.upload(slug, nameOf(0), house("save-all"), player);
  for (let index = 1; index < size; index++) await server.upload(slug, nameOf(index), modules[index % modules.length]);

  const play = (format, more) => server.tournament(slug, { format, games_per_match: 2, seed: 1, ...more }, limit);
  const league = await play("round_robin", { games_per_match: size > 50 ? 1 : undefined });
  const single = await play("single_elimination", { table_size: 2, name: "The knockout" });
  const others = { double: await play("double_elimination"), swiss: await play("swiss"), groups: await play("groups") };
  const hidden = await play("single_elimination", { hidden: true, name: "Grand final" });
  if (size > 4) await server.api("POST", `/tournaments/${hidden.id}/reveal`, { round: 1 });
  const rated = async () => (await server.api("GET", `/contests/${slug}/leaderboard`)).items[0].games > 0;
  await until("ratings", rated, limit);

  const bot = `/contests/${slug}/bots/${encodeURIComponent(nameOf(0))}`;
  const opening = league.matches.find(({ bots }) => bots.includes(nameOf(0)));
  const [game] = (await server.api("GET", `/matches/${opening.match_ids[0]}`)).games;
  return {
    stranger: {
      home: "/",
      rules: "/rules/diplomacy",
      "package-rules": "/rules/salvage",
      manual: "/docs/api",
      "sign-in": "/sign-in",
      "sign-up": "/sign-up",
      contests: "/contests",
      "contest-rules": `/contests/${slug}/rules`,
      "contest-games": `/contests/${slug}/games`,
      "contest-tournaments": `/contests/${slug}/tournaments`,
      "round-robin": `/tournaments/${league.id}`,
      single: `/tournaments/${single.id}`,
      ...Object.fromEntries(Object.entries(others).map(([name, { id }]) => [name, `/tournaments/${id}`])),
      hidden: `/tournaments/${hidden.id}`,
      "stage-league": `/tournaments/${league.id}/stage`,
      "stage-final": `/tournaments/${single.id}/stage`,
      "stage-round": `/tournaments/${others.double.id}/stage?slide=results-2`,
      "stage-groups": `/tournaments/${others.groups.id}/stage?slide=groups`,
      "stage-standings": `/tournaments/${league.id}/stage?slide=standings`,
      match: `/matches/${single.matches.at(-1).match_ids[0]}`,
    },
    player: { leaderboard: `/contests/${slug}`, bot, game: `/games/${game.id}`, account: "/account" },
    organiser: {
      "stage-hidden": `/tournaments/${hidden.id}/stage`,
      admin: "/admin",
      "admin-contest": `/admin/contests/${slug}`,
      "admin-hand-ins": `/admin/contests/${slug}/hand-ins`,
      "admin-new-contest": "/admin/new-contest/conveyor",
      "admin-new-tournament": `/admin/new-tournament/${slug}`,
      "admin-games": "/admin/games",
      "admin-tournaments": "/admin/tournaments",
      "admin-users": "/admin/users",
      "admin-queue": "/admin/queue",
      "admin-health": "/admin/health",
    },
  };
}

/** Opens a page, and waits for its fonts and any replay. */
export async function visit(page, url) {
  const response = await page.goto(url);
  await page.waitForFunction(() => {
    const viewer = document.querySelector("stallmanite-viewer");
    return document.fonts.status === "loaded" && (!viewer || ["ready", "error"].includes(viewer.dataset.state));
  });
  return response;
}
