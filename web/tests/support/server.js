// The real server on a database of its own, and ways to fill it through its API.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { binary, caches, patience } from "./browser.js";

const ADMIN_TOKEN = "the-admin-token-of-the-browser-tests";
export const PASSWORD = "correct horse";

/** Asks until the answer is truthy, and gives it. */
export async function until(what, ask, limit = patience) {
  for (const end = Date.now() + limit; Date.now() < end; await sleep(100)) {
    const answer = await ask();
    if (answer) return answer;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

export class Server {
  url = "";
  #folder = mkdtempSync(path.join(tmpdir(), "stallmanite-site-"));
  #process;
  /** For the server, and any command that a test runs. */
  environment = { ...process.env, ...caches };

  /** Starts it, or starts it again on the same port and data. */
  async start() {
    // Under root, the database runs as another user, who must be able to reach its folder.
    chmodSync(this.#folder, 0o755);
    const env = { ...this.environment, STALLMANITE_ADMIN_TOKEN: ADMIN_TOKEN, RUST_LOG: "error" };
    delete env.DATABASE_URL;
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const options = ["--listen", listen, "--data-dir", path.join(this.#folder, "data"), "--workers", "2", "--no-demo"];
    this.#process = spawn(binary, ["serve", ...options], { env, stdio: ["ignore", "pipe", "inherit"] });
    this.url = await new Promise((resolve, reject) => {
      let printed = "";
      this.#process.stdout.on("data", (text) => {
        printed += text;
        const address = printed.match(/(http:\/\/[\d.:]+)\S*\n/);
        if (address) resolve(address[1]);
      });
      this.#process.on("error", reject).on("exit", () => reject(new Error(`The server stopped: ${printed}`)));
    });
    return this;
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, "exit");
  }

  async remove() {
    await this.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** Runs SQL in its database, for faults that no request can cause. */
  sql(statement) {
    const socket = readFileSync(path.join(this.#folder, "data/postgres/postmaster.pid"), "utf8").split("\n")[4];
    execFileSync("psql", ["--no-psqlrc", "--host", socket, "--port", "5432", "--command", statement, "postgres", "stallmanite"]);
  }

  /** Calls the API, as the admin unless a token is given, and gives its JSON. A refusal throws. */
  async api(method, route, body, token = ADMIN_TOKEN) {
    const headers = { Authorization: `Bearer ${token}` };
    if (body && !(body instanceof FormData)) {
      headers["Content-Type"] = "application/json";
      body = JSON.stringify(body);
    }
    const response = await fetch(`${this.url}/api/v1${route}`, { method, headers, body });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${route}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  /** Makes an account, and gives its token. */
  async signUp(login, { admin = false } = {}) {
    const { token } = await this.api("POST", "/users", { login, password: PASSWORD });
    if (admin) await this.api("PATCH", `/users/${login}`, { admin });
    return token;
  }

  /** Makes a conveyor contest of short games, with no ladder and no house bots unless `more` says so. */
  contest(slug, more = {}) {
    const settings = { duration: 20, fuel: 100_000 };
    const plain = { slug, name: `The ${slug} cup`, game: "conveyor", settings, house_bots: false, ladder: false };
    return this.api("POST", "/contests", { ...plain, ...more });
  }

  upload(slug, name, module, token) {
    const form = new FormData();
    form.set("name", name);
    form.set("file", new Blob([module]), "bot.wasm");
    return this.api("POST", `/contests/${slug}/bots`, form, token);
  }

  /** Waits for a tournament's end, and gives it. */
  async finished(id, limit = patience) {
    const over = async () => (await this.api("GET", `/tournaments/${id}/summary`)).status === "finished";
    await until(`tournament ${id}`, over, limit);
    return this.api("GET", `/tournaments/${id}`);
  }

  /** Plays a tournament to its end, and gives it. */
  async tournament(slug, request, limit = patience) {
    return this.finished((await this.api("POST", `/contests/${slug}/tournaments`, request)).id, limit);
  }

  /** Signs a browser's page in, through the form. */
  async signIn(page, login, password = PASSWORD) {
    await page.goto(`${this.url}/sign-in?next=/account`);
    await page.fill("[name=login]", login);
    await page.fill("[name=password]", password);
    await page.press("[name=password]", "Enter");
    await page.waitForURL("**/account");
  }
}
