ALTER TABLE contests
    -- Null allows every language, and ready modules.
    ADD languages text[],
    ADD source_only boolean NOT NULL DEFAULT false;

-- `wasm` stands for a ready module, whatever it was made from.
ALTER TABLE versions ADD language text NOT NULL DEFAULT 'wasm';
UPDATE versions SET language = 'rust' WHERE bot_id IN (SELECT id FROM bots WHERE owner_id = 1);

-- JSON: a refusal's diagnostics, and what the compiler or the start-up printed.
ALTER TABLE hand_ins ADD findings text;

-- The languages that a worker cannot build, each with what to install.
ALTER TABLE workers ADD lacks jsonb NOT NULL DEFAULT '{}';

-- What is in the editor. Team mates share the one that any of them saved last.
CREATE TABLE drafts (
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    user_id bigint NOT NULL REFERENCES users,
    language text NOT NULL,
    revision bigint NOT NULL,
    -- JSON, as text because jsonb cannot hold every character.
    files text NOT NULL,
    saved_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (contest_id, user_id, language)
) WITH (fillfactor = 50);
CREATE SEQUENCE draft_revisions;

-- A draft's one unranked game. It is in no other table, so no list, rating or export can show it.
CREATE TABLE runs (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    owner_id bigint NOT NULL REFERENCES users,
    status text NOT NULL DEFAULT 'queued'
        CHECK (status IN ('queued', 'running', 'finished', 'refused')),
    starts integer NOT NULL DEFAULT 0,
    file_name text NOT NULL,
    file bytea,
    opponents bigint[] NOT NULL,
    seed bigint NOT NULL,
    -- As in `hand_ins`.
    refusal text,
    findings text,
    -- JSON: the game, and its lost turns. The journals are of the draft's seats alone.
    report text,
    replay bytea,
    journals bytea,
    created_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz
);
CREATE INDEX runs_owner ON runs (owner_id, id);
