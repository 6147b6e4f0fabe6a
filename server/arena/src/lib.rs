//! Accounts, contests, tournaments and the workers that play them, on PostgreSQL.
