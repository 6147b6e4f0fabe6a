-- Beside `lacks`: the languages that a worker has built, and why it can confine no compiler.
ALTER TABLE workers ADD builds text[] NOT NULL DEFAULT '{}', ADD unconfined text;
