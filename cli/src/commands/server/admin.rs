//! `stallmanite admin`.

use anyhow::anyhow;
use stallmanite_arena::{AccountChanges, Arena, Caller, Error, PasswordReset};
use stallmanite_server::{Database, before_changing, open_arena};

use super::serve::DataDir;
use crate::terminal::print;

/// Get back into a server that you are locked out of
///
/// This works on the database itself, whether or not the server is running: the one at
/// DATABASE_URL or, without that, the private one in the data folder.
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    data_dir: DataDir,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give an account a new password, print it, and revoke the account's tokens
    ResetPassword {
        #[arg(default_value = "admin")]
        login: String,
    },
    /// Make an existing account an admin
    MakeAdmin { login: String },
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let data_dir = args.data_dir.path()?;
    let database = Database::reach(&data_dir)?;
    print(tokio::runtime::Runtime::new()?.block_on(async {
        before_changing(&database, &data_dir).await?;
        let arena = open_arena(database.url(), None, None).await?;
        let (Action::ResetPassword { login } | Action::MakeAdmin { login }) = &args.action;
        args.action.apply(&arena).await.map_err(|error| match error {
            Error::NotFound(_) => anyhow!("there is no account with the login {login:?}"),
            error => anyhow!(error.detail()),
        })
    })?)
}

impl Action {
    async fn apply(&self, arena: &Arena) -> Result<String, Error> {
        let operator = Caller::operator();
        match self {
            Self::ResetPassword { login } => {
                let new =
                    arena.people.reset_password(&operator, login, PasswordReset::default()).await?;
                Ok(format!("login:    {}\npassword: {}", new.login, new.password))
            }
            Self::MakeAdmin { login } => {
                let changes = AccountChanges { admin: Some(true), ..AccountChanges::default() };
                let user = arena.entries.update_account(&operator, login, changes).await?;
                Ok(format!("{} is now an admin", user.login))
            }
        }
    }
}
