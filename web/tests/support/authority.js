// Pebble, Let's Encrypt's own test authority, on loopback.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { text } from "node:stream/consumers";

import { until } from "./server.js";

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

export class Authority {
  #folder = mkdtempSync(path.join(tmpdir(), "stallmanite-authority-"));
  #processes = [];
  #ports;
  /** The certificate of its own address, which a server must trust. */
  trust = path.join(this.#folder, "own.pem");
  /** The root of the certificates that it gives, and the one below it. Both change at each start. */
  root = "";
  intermediate = "";

  get directory() {
    return `https://127.0.0.1:${this.#ports.acme}/dir`;
  }

  /** Where it looks for the answer to a challenge, in place of port 80. */
  get challengePort() {
    return this.#ports.challenge;
  }

  /** Starts it, or starts it again at the same address. Every name points to this machine. */
  async start({ lifetimeSeconds = 90 * 24 * 3600 } = {}) {
    const key = path.join(this.#folder, "own.key");
    if (!this.#ports) {
      this.#ports = {};
      for (const name of ["acme", "management", "challenge", "dns", "dnsManagement"]) this.#ports[name] = await freePort();
      const kind = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=pebble".split(" ");
      const uses = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=critical,CA:FALSE"];
      execFileSync("openssl", [...kind, ...uses, "-keyout", key, "-out", this.trust], { stdio: "pipe" });
    }
    const at = (name) => `127.0.0.1:${this.#ports[name]}`;
    const pebble = {
      listenAddress: at("acme"),
      managementListenAddress: at("management"),
      certificate: this.trust,
      privateKey: key,
      httpPort: this.challengePort,
      certificateValidityPeriod: lifetimeSeconds,
      // Later versions take it from here.
      profiles: { default: { description: "", validityPeriod: lifetimeSeconds } },
    };
    const config = path.join(this.#folder, "pebble.json");
    writeFileSync(config, JSON.stringify({ pebble }));
    const env = { ...process.env, PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0", PEBBLE_AUTHZREUSE: "0" };
    const onlyNames = ["-http01=", "-https01=", "-tlsalpn01=", "-defaultIPv6=", "-dns01", at("dns"), "-management", at("dnsManagement")];
    this.#processes = [
      spawn("pebble-challtestsrv", onlyNames, { stdio: "ignore" }),
      spawn("pebble", ["-config", config, "-dnsserver", at("dns")], { env, stdio: "ignore" }),
    ];
    const ask = (route) =>
      new Promise((resolve) => {
        get(`https://${at("management")}${route}`, { ca: readFileSync(this.trust) }, (answer) => resolve(text(answer))).on("error", () => resolve(""));
      });
    this.root = await until("Pebble", () => ask("/roots/0"));
    this.intermediate = await ask("/intermediates/0");
    return this;
  }

  async stop() {
    await Promise.all(this.#processes.map((each) => each.kill() && once(each, "exit")));
  }

  async remove() {
    await this.stop();
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
