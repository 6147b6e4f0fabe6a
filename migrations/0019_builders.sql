-- Beside `lacks`: the languages that a worker has built, and why it can confine no compiler.
ALTER TABLE workers ADD builds text[] NOT NULL DEFAULT '{}', ADD unconfined text;

-- A worker reports in every two seconds.
CREATE VIEW live_workers AS SELECT * FROM workers WHERE seen_at > now() - interval '15 seconds';
