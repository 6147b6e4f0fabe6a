//! A private PostgreSQL, started and supervised in a data folder.
