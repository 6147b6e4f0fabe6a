//! A connection of a test's own to a server's database.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

use sqlx::{AssertSqlSafe, Connection, PgConnection};
use stallmanite_postgres::Postgres;
use tokio::runtime::{Builder, Runtime};

use crate::server::Server;

pub struct Sql {
    connection: PgConnection,
    runtime: Runtime,
}

impl Sql {
    pub fn connect(url: &str) -> Sql {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        Sql { connection: runtime.block_on(PgConnection::connect(url)).unwrap(), runtime }
    }

    /// To the private database of a running server.
    pub fn private(server: &Server) -> Sql {
        Sql::connect(Postgres::reach(&server.data_dir()).unwrap().url())
    }

    pub fn run(&mut self, statements: &str) -> sqlx::Result<()> {
        let statements = sqlx::raw_sql(AssertSqlSafe(statements));
        self.runtime.block_on(statements.execute(&mut self.connection)).map(drop)
    }

    /// The rows of a query for one column of text.
    pub fn texts(&mut self, query: &str) -> Vec<String> {
        let query = sqlx::query_scalar(AssertSqlSafe(query));
        self.runtime.block_on(query.fetch_all(&mut self.connection)).unwrap()
    }

    pub fn number(&mut self, query: &str) -> i64 {
        self.texts(&format!("SELECT ({query})::bigint::text"))[0].parse().unwrap()
    }
}
