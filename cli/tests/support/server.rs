//! A real `stallmanite serve` on a port of its own, and a client for its API.
//!
//! A test binary takes it in with `#[path = "../support/server.rs"] mod server;`, beside `support`.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::HeaderMap;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use stallmanite_postgres::TestDatabase;
use tempfile::TempDir;

pub const ADMIN_TOKEN: &str = "test-admin-token-0123456789abcdef";

/// The password of every account made by [`Server::sign_up`].
pub const PASSWORD: &str = "a long enough password";

const PATIENCE: Duration = Duration::from_secs(300);

/// Asks until there is an answer.
#[track_caller]
pub fn eventually<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// A running `stallmanite` whose output is kept. Dropping it stops it.
pub struct Process {
    child: Child,
    output: TempDir,
}

impl Process {
    pub fn spawn(command: &mut Command) -> Process {
        let output = tempfile::tempdir().unwrap();
        let file = |name| File::create(output.path().join(name)).unwrap();
        command.stdin(Stdio::null()).stdout(file("stdout")).stderr(file("stderr"));
        Process { child: command.spawn().unwrap(), output }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn stdout(&self) -> String {
        fs::read_to_string(self.output.path().join("stdout")).unwrap()
    }

    /// Standard error.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path().join("stderr")).unwrap()).into_owned()
    }

    /// The first address that it prints, once it has.
    pub fn address(&mut self) -> String {
        eventually("an address", || {
            assert!(self.child.try_wait().unwrap().is_none(), "it has exited: {}", self.log());
            let stdout = self.stdout();
            Some(
                stdout[stdout.find("http://").or(stdout.find("https://"))?..]
                    .split_once(char::is_whitespace)?
                    .0
                    .to_owned(),
            )
        })
    }

    /// Sends a signal and waits for the end.
    pub fn stop(&mut self, signal: Signal) -> ExitStatus {
        if self.child.try_wait().unwrap().is_none() {
            kill_process(Pid::from_child(&self.child), signal).unwrap();
            // A paused process would never hear it.
            kill_process(Pid::from_child(&self.child), Signal::CONT).unwrap();
        }
        eventually("the process to end", || self.child.try_wait().unwrap())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop(Signal::TERM);
        if std::thread::panicking() {
            let log = self.log();
            let notable = log.lines().filter(|line| !line.contains("INFO"));
            notable.take(40).for_each(|line| eprintln!("{line}"));
        }
    }
}

pub struct Server {
    /// `http://127.0.0.1:PORT`; the port changes with a restart.
    pub url: String,
    pub process: Process,
    /// What started it, and starts it again.
    pub command: Command,
    /// `None` if the server runs its own.
    pub database: Option<TestDatabase>,
    folder: TempDir,
}

impl Server {
    /// A server with one worker and no demo, on a test database: the quick kind.
    pub fn start() -> Server {
        Server::launch(Some(TestDatabase::create()), |command| command.arg("--no-demo"))
    }

    /// Like [`Server::start`], with a private PostgreSQL in its data folder.
    pub fn start_private() -> Server {
        Server::launch(None, |command| command.arg("--no-demo"))
    }

    /// A server with the arguments and environment that `adjust` adds to the command.
    pub fn launch(
        database: Option<TestDatabase>,
        adjust: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Server {
        let folder = tempfile::tempdir().unwrap();
        let mut command = crate::support::stallmanite();
        command.args(["serve", "--listen", "127.0.0.1:0", "--data-dir"]);
        command.arg(folder.path().join("data")).env_remove("RUST_LOG");
        command.env("STALLMANITE_ADMIN_TOKEN", ADMIN_TOKEN).env("STALLMANITE_WORKERS", "1");
        command.envs(database.as_ref().map(|database| ("DATABASE_URL", database.url())));
        let mut process = Process::spawn(adjust(&mut command));
        Server { url: process.address(), process, command, database, folder }
    }

    pub fn data_dir(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Ends the server with a signal, unless it has ended, and starts it again.
    pub fn restart(&mut self, signal: Signal) {
        self.process.stop(signal);
        self.process = Process::spawn(&mut self.command);
        self.url = self.process.address();
    }

    pub fn stranger(&self) -> Caller {
        #[allow(deprecated, reason = "rustls prefers aws-lc-rs, which is a long C build")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().no_proxy().tls_certs_only([]).timeout(PATIENCE);
        Caller { client: client.build().unwrap(), url: self.url.clone(), token: None }
    }

    /// A stranger who trusts this authority alone, and follows no redirection.
    pub fn trusting(&self, authority: &str) -> Caller {
        let stranger = self.stranger();
        let authority = reqwest::Certificate::from_pem(authority.as_bytes()).unwrap();
        let client = Client::builder().no_proxy().tls_certs_only([authority]).timeout(PATIENCE);
        Caller {
            client: client.redirect(reqwest::redirect::Policy::none()).build().unwrap(),
            ..stranger
        }
    }

    pub fn with_token(&self, token: &str) -> Caller {
        Caller { token: Some(token.to_owned()), ..self.stranger() }
    }

    pub fn admin(&self) -> Caller {
        self.with_token(ADMIN_TOKEN)
    }

    /// Makes a contestant's account.
    pub fn sign_up(&self, login: &str) -> Caller {
        let account = json!({"login": login, "password": PASSWORD});
        self.with_token(self.stranger().post("/users", account).is(201)["token"].as_str().unwrap())
    }
}

/// A client of the API. Paths are under `/api/v1`.
#[derive(Clone)]
pub struct Caller {
    client: Client,
    url: String,
    pub token: Option<String>,
}

impl Caller {
    /// The same caller at another server or worker.
    pub fn at(&self, url: &str) -> Caller {
        Caller { url: url.to_owned(), ..self.clone() }
    }

    /// A request for a path outside the API too.
    pub fn request_at(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("{}{path}", self.url));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.request_at(method, &format!("/api/v1{path}"))
    }

    pub fn get(&self, path: &str) -> Answer {
        self.request(Method::GET, path).into()
    }

    /// Gets a path outside the API, such as `/healthz`.
    pub fn page(&self, path: &str) -> Answer {
        self.request_at(Method::GET, path).into()
    }

    pub fn post(&self, path: &str, body: Value) -> Answer {
        self.request(Method::POST, path).json(&body).into()
    }

    pub fn patch(&self, path: &str, body: Value) -> Answer {
        self.request(Method::PATCH, path).json(&body).into()
    }

    pub fn delete(&self, path: &str) -> Answer {
        self.request(Method::DELETE, path).into()
    }

    pub fn upload(&self, contest: &str, name: &str, module: &Path) -> Answer {
        self.upload_bytes(contest, name, fs::read(module).unwrap())
    }

    pub fn upload_bytes(&self, contest: &str, name: &str, module: Vec<u8>) -> Answer {
        let file = Part::bytes(module).file_name("bot.wasm");
        let form = Form::new().text("name", name.to_owned()).part("file", file);
        self.request(Method::POST, &format!("/contests/{contest}/bots")).multipart(form).into()
    }

    /// The items of every page of a list.
    pub fn list(&self, path: &str) -> Vec<Value> {
        let (mut items, mut page) = (Vec::new(), self.get(path).is(200));
        loop {
            items.append(page["items"].as_array_mut().unwrap());
            let Some(next) = page["next"].as_str() else { return items };
            page = self.page(next.strip_prefix(&self.url).unwrap()).is(200);
        }
    }

    /// A tournament, once it has finished.
    pub fn finished(&self, id: &Value) -> Value {
        let tournament = eventually("the tournament to end", || {
            Some(self.get(&format!("/tournaments/{id}")).is(200))
                .filter(|t| t["status"] != "running")
        });
        assert_eq!(tournament["status"], "finished", "{tournament}");
        tournament
    }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl From<RequestBuilder> for Answer {
    fn from(request: RequestBuilder) -> Answer {
        let response = request.send().unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Answer { status, headers, body: response.bytes().unwrap().to_vec() }
    }
}

impl Answer {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    /// The body as JSON, or null if it is not JSON, after checking the status.
    #[track_caller]
    pub fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// The envelope's `error`, after checking the status and that the message names the cause.
    #[track_caller]
    pub fn fails(&self, status: u16, cause: &str) -> Value {
        let error = self.is(status)["error"].take();
        assert!(error["code"].is_string(), "no envelope in: {}", self.text());
        assert!(error["message"].as_str().unwrap().contains(cause), "no {cause:?} in: {error}");
        error
    }
}
