//! `stallmanite login`.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use stallmanite_types::{SignOnPolicy, SignedIn};

use crate::remote::{self, Address, Client, Refused, SignIn, SignIns};
use crate::terminal;

/// Sign in to a server, and remember it for `submit`
///
/// It asks for your login and password, or reads them as lines of standard input. With
/// STALLMANITE_TOKEN set and no --login, it remembers that token instead. If you sign in
/// through a provider, it sends you to the site for a token.
#[derive(clap::Args)]
pub struct Args {
    /// The server's address, or that of a contest's page to make it your usual contest
    #[arg(value_hint = clap::ValueHint::Url)]
    url: Address,
    /// Your login, to be asked only for the password
    #[arg(long, value_name = "NAME")]
    login: Option<String>,
    /// Make the account first
    #[arg(long)]
    sign_up: bool,
}

pub fn run(args: Args) -> Result<()> {
    let sign_ins = SignIns::read()?;
    let given = remote::token_from_environment().filter(|_| args.login.is_none() && !args.sign_up);
    let client = Client::new(args.url.clone(), given.clone())?;
    // A wrong address or token shows here, before a password is typed.
    client.list::<IgnoredAny>(&["contests"])?;
    let (who, token) = match given {
        Some(token) => ("with STALLMANITE_TOKEN".to_owned(), token),
        None => {
            let account = sign_in(&client, &args)?;
            (format!("as {}", terminal::safe(&account.login)), account.token)
        }
    };
    let server = args.url.to_string();
    let done = format!("Signed in to {server} {who}. Enter a bot with: stallmanite submit BOT");
    sign_ins.remember(SignIn { server, token, contest: args.url.contest })?;
    terminal::print(done)
}

fn sign_in(client: &Client, args: &Args) -> Result<SignedIn> {
    if !args.url.is_encrypted() && !args.url.is_this_machine() {
        terminal::remark("note: this address is not https, so the password travels unencrypted");
    }
    let policy: SignOnPolicy = client.get(&["sign-on"])?;
    let login = match (&args.login, &policy.provider) {
        (Some(login), _) => login.clone(),
        (None, Some(_)) if !policy.passwords => String::new(),
        (None, Some(provider)) if !args.sign_up => {
            ask(&format!("login (or nothing, to sign in with {})", terminal::safe(provider)))?
        }
        (None, _) => ask("login")?,
    };
    if login.trim().is_empty() && policy.provider.is_some() {
        return through_browser(&args.url);
    }
    let password = ask_password(args.sign_up)?;
    let route = if args.sign_up { "users" } else { "tokens" };
    let credentials = json!({"login": login.trim(), "password": password});
    client.post(&[route], |request| request.json(&credentials)).map_err(|error| {
        match error.downcast_ref::<Refused>().map(|refused| &*refused.code) {
            Some("wrong_credentials") => anyhow::anyhow!("{error} (--sign-up makes a new account)"),
            _ => error,
        }
    })
}

/// Pasting works over SSH too, where a browser could not call this program back.
fn through_browser(server: &Address) -> Result<SignedIn> {
    #[derive(Deserialize)]
    struct Me {
        login: String,
    }
    let page = server.page(["account"]);
    terminal::remark(format_args!("Open {page}, sign in, create a token, and paste it here."));
    let hidden = io::stdin().is_terminal();
    let token = if hidden { rpassword::prompt_password("token: ")? } else { ask("token")? };
    let token = token.trim().to_owned();
    let me: Me = Client::new(server.clone(), Some(token.clone()))?.get(&["me"])?;
    Ok(SignedIn { login: me.login, token })
}

fn ask(what: &str) -> Result<String> {
    if io::stdin().is_terminal() {
        write!(io::stderr(), "{what}: ")?;
    }
    let line =
        io::stdin().lines().next().with_context(|| format!("no {what} on standard input"))?;
    Ok(line?.trim_start_matches('\u{feff}').to_owned())
}

fn ask_password(is_new: bool) -> Result<String> {
    if !io::stdin().is_terminal() {
        return ask("password");
    }
    let password = rpassword::prompt_password("password: ")?;
    if is_new {
        ensure!(rpassword::prompt_password("again: ")? == password, "the two passwords differ");
    }
    Ok(password)
}
