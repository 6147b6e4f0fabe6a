// A real OpenID provider on loopback, with a sign-in page that asks only who you are.

import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";

import Provider from "oidc-provider";

export const CLIENT = { id: "stallmanite", secret: "the-client-secret-of-the-browser-tests" };

export class OpenIdProvider {
  url = "";
  /** Each subject's claims. */
  people = new Map();
  /** If set, it is given each ID token on its way out, and gives the one to send. */
  forge;
  /** The query of the last request to sign someone in. */
  asked;
  key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;
  #http = createServer();

  async listen() {
    await once(this.#http.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${this.#http.address().port}`;
    return this;
  }

  /** Starts to answer, with the site at `site` as its one client. */
  register(site) {
    const provider = new Provider(this.url, {
      clients: [{ client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris: [`${site}/sign-on/callback`] }],
      jwks: { keys: [{ ...this.key.export({ format: "jwk" }), kid: "only" }] },
      cookies: { keys: ["a key for the provider's cookies"] },
      claims: { email: ["email", "email_verified"], profile: ["name", "preferred_username"] },
      features: { devInteractions: { enabled: false } },
      pkce: { required: () => true },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...this.people.get(sub) }) }),
    });
    provider.use(async (context, next) => {
      if (context.path === "/auth") this.asked = context.query;
      if (context.path.startsWith("/interaction/")) return this.#ask(provider, context);
      await next();
      if (context.path === "/token" && this.forge) context.body.id_token = this.forge(context.body.id_token);
    });
    this.#http.on("request", provider.callback());
  }

  async #ask(provider, context) {
    const accountId = context.query.who;
    if (!accountId) {
      context.type = "html";
      context.body = '<!doctype html><link rel="icon" href="data:,"><form><input name="who"></form>';
      return;
    }
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope("openid email profile");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    context.redirect(await provider.interactionResult(context.req, context.res, result));
  }

  stop() {
    this.#http.close();
    this.#http.closeAllConnections();
  }
}
