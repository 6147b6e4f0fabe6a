-- Nothing here knows a game: settings, outcomes and replays are the referee's to read.
-- Accounts and bots are never deleted, only marked, so that other people's games stay whole.

CREATE TABLE server (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    sign_up_open boolean NOT NULL DEFAULT true
);
INSERT INTO server DEFAULT VALUES;

CREATE TABLE users (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    login text COLLATE "C" NOT NULL,
    real_name text,
    password_hash text,
    admin boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    deleted_at timestamptz
);
CREATE UNIQUE INDEX users_login ON users (login) WHERE deleted_at IS NULL;
-- The code knows these two by their ids, 1 and 2.
INSERT INTO users (login, admin) VALUES ('house', false), ('admin', true);

CREATE TABLE tokens (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    user_id bigint NOT NULL REFERENCES users,
    sha256 bytea NOT NULL UNIQUE,
    label text,
    created_at timestamptz NOT NULL DEFAULT now(),
    -- Only a browser's session expires.
    expires_at timestamptz
);
CREATE INDEX tokens_user ON tokens (user_id, id);

-- Counters for rate limits, shared by all servers and not worth a write to the log.
CREATE UNLOGGED TABLE attempts (
    key text PRIMARY KEY,
    count integer NOT NULL,
    resets_at timestamptz NOT NULL
);

-- A game with every setting spelled out. Ratings compare games under one ruleset.
CREATE TABLE rulesets (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    game text NOT NULL,
    settings jsonb NOT NULL,
    UNIQUE (game, settings)
);

CREATE TABLE contests (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    slug text NOT NULL UNIQUE,
    name text NOT NULL,
    description text NOT NULL DEFAULT '',
    ruleset_id bigint NOT NULL REFERENCES rulesets,
    house_bots boolean NOT NULL DEFAULT true,
    ladder boolean NOT NULL DEFAULT true,
    ladder_games integer NOT NULL DEFAULT 120,
    opens_at timestamptz,
    deadline timestamptz,
    join_code text,
    hidden boolean NOT NULL DEFAULT false,
    bots_per_user integer NOT NULL DEFAULT 1,
    uploads_per_day integer NOT NULL DEFAULT 100,
    log_cap_mib integer NOT NULL DEFAULT 5120,
    published_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- What changes with every game, kept apart from the row that an admin edits.
CREATE TABLE contest_counters (
    contest_id bigint PRIMARY KEY REFERENCES contests,
    -- Each piece of background work is due while its `_asked` is ahead of its `_done`.
    refit_asked bigint NOT NULL DEFAULT 0,
    refit_done bigint NOT NULL DEFAULT 0,
    refit_after timestamptz NOT NULL DEFAULT '-infinity',
    ladder_asked bigint NOT NULL DEFAULT 0,
    ladder_done bigint NOT NULL DEFAULT 0,
    -- Servers keep a leaderboard in memory until this changes.
    board_revision bigint NOT NULL DEFAULT 0,
    ranked_games bigint NOT NULL DEFAULT 0,
    log_bytes bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 20);

CREATE TABLE members (
    contest_id bigint NOT NULL REFERENCES contests,
    user_id bigint NOT NULL REFERENCES users,
    PRIMARY KEY (contest_id, user_id)
);

CREATE TABLE modules (
    sha256 bytea PRIMARY KEY,
    bytes bytea NOT NULL
);

CREATE TABLE bots (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests,
    owner_id bigint NOT NULL REFERENCES users,
    name text NOT NULL,
    -- The name after NFKC and case folding.
    name_key text NOT NULL,
    active_version_id bigint,
    disqualified boolean NOT NULL DEFAULT false,
    disqualified_for text,
    withdrawn boolean NOT NULL DEFAULT false
);
CREATE UNIQUE INDEX bots_name ON bots (contest_id, name_key) WHERE NOT withdrawn;
CREATE INDEX bots_owner ON bots (owner_id, contest_id);

CREATE TABLE versions (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    bot_id bigint NOT NULL REFERENCES bots,
    number integer NOT NULL,
    sha256 bytea NOT NULL REFERENCES modules,
    size integer NOT NULL,
    -- The bot's first version with this module, which holds the rating for them all.
    repeat_of bigint REFERENCES versions,
    original_id bigint NOT NULL GENERATED ALWAYS AS (coalesce(repeat_of, id)) STORED,
    source_name text,
    source bytea,
    trial_match_id bigint,
    uploaded_at timestamptz NOT NULL,
    UNIQUE (bot_id, number)
);
ALTER TABLE bots ADD FOREIGN KEY (active_version_id) REFERENCES versions;

-- Which version was active when, for tournaments that start after the deadline.
CREATE TABLE activations (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    bot_id bigint NOT NULL REFERENCES bots,
    version_id bigint NOT NULL REFERENCES versions,
    at timestamptz NOT NULL
);
CREATE INDEX activations_bot ON activations (bot_id, id);

CREATE TABLE tournaments (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests,
    name text,
    -- These six fix every pairing and every game.
    ruleset_id bigint NOT NULL REFERENCES rulesets,
    engine text NOT NULL,
    plan jsonb NOT NULL,
    seed bigint NOT NULL,
    entrants bigint[] NOT NULL,
    games_per_match integer,
    status text NOT NULL DEFAULT 'running'
        CHECK (status IN ('running', 'finished', 'cancelled', 'failed')),
    -- Null when nothing is hidden.
    revealed_rounds integer,
    -- The bound given at the start, and the bound now, which tells of tie-breaks left unused.
    games_bound bigint NOT NULL,
    games_total bigint NOT NULL,
    games_done bigint NOT NULL DEFAULT 0,
    -- At zero, a running tournament is due its next matches or its end.
    matches_open integer NOT NULL DEFAULT 0,
    idempotency_key text,
    request text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    ended_at timestamptz,
    UNIQUE (contest_id, idempotency_key)
) WITH (fillfactor = 50);

-- The tables from here to `queue` are written in bulk, and spare the cost of foreign keys.

-- Who sits at each table of a tournament, byes included.
CREATE TABLE pairings (
    tournament_id bigint NOT NULL,
    round integer NOT NULL,
    table_number integer NOT NULL,
    pairing json NOT NULL,
    PRIMARY KEY (tournament_id, round, table_number)
);

CREATE SEQUENCE game_ids;

-- One table of bots on one seed.
CREATE TABLE matches (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL,
    ruleset_id bigint NOT NULL,
    kind text NOT NULL CHECK (kind IN ('trial', 'challenge', 'ladder', 'tournament')),
    -- In a tournament: its pairing, and which of that pairing's seeds it is.
    tournament_id bigint,
    round integer,
    table_number integer,
    leg integer,
    hidden boolean NOT NULL DEFAULT false,
    seed bigint NOT NULL,
    version_ids bigint[] NOT NULL,
    -- Given out in advance, so that a game has one id however often it is started.
    game_ids bigint[] NOT NULL,
    result json,
    finished_at timestamptz
);
CREATE UNIQUE INDEX matches_tournament ON matches (tournament_id, id)
    WHERE tournament_id IS NOT NULL;
CREATE INDEX matches_finished ON matches (contest_id, id) WHERE result IS NOT NULL;

-- The finished matches of each bot.
CREATE TABLE appearances (
    bot_id bigint NOT NULL,
    match_id bigint NOT NULL,
    PRIMARY KEY (bot_id, match_id)
);

CREATE TABLE games (
    id bigint PRIMARY KEY,
    match_id bigint NOT NULL,
    flagged boolean NOT NULL,
    outcome text NOT NULL,
    replay bytea NOT NULL
) WITH (toast_tuple_target = 8160);
CREATE INDEX games_flagged ON games (id) WHERE flagged;

CREATE TABLE journals (
    contest_id bigint NOT NULL,
    game_id bigint NOT NULL,
    seats bytea NOT NULL,
    PRIMARY KEY (contest_id, game_id)
) WITH (toast_tuple_target = 8160);

-- Both are compressed already.
ALTER TABLE games ALTER replay SET STORAGE EXTERNAL;
ALTER TABLE journals ALTER seats SET STORAGE EXTERNAL;

-- The matches that have no result yet. Whoever deletes a row writes that match's games.
CREATE TABLE queue (
    match_id bigint PRIMARY KEY,
    -- Lanes take turns; within one, the oldest match goes first.
    lane text COLLATE "C" NOT NULL,
    starts integer NOT NULL DEFAULT 0,
    -- The worker that holds the match renews `held_until`; after that time anyone may take it.
    claim bigint,
    held_until timestamptz NOT NULL DEFAULT '-infinity',
    failed boolean NOT NULL DEFAULT false,
    error text,
    queued_at timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);
CREATE INDEX queue_lane ON queue (lane, match_id) WHERE NOT failed;

CREATE TABLE workers (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    threads integer NOT NULL,
    games bigint NOT NULL,
    started_at timestamptz NOT NULL DEFAULT now(),
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- The ladder games given to a version so far, and the bots that it was seated with.
CREATE TABLE ladder (
    original_id bigint NOT NULL REFERENCES versions,
    ruleset_id bigint NOT NULL REFERENCES rulesets,
    games integer NOT NULL,
    met bigint[] NOT NULL,
    PRIMARY KEY (original_id, ruleset_id)
);

-- The last fit, with all that a leaderboard or a bot's page needs: neither reads a game.
CREATE TABLE ratings (
    original_id bigint PRIMARY KEY REFERENCES versions,
    contest_id bigint NOT NULL REFERENCES contests,
    rating double precision NOT NULL,
    low double precision NOT NULL,
    high double precision NOT NULL,
    games bigint NOT NULL,
    mean_score double precision NOT NULL,
    provisional boolean NOT NULL,
    close_to_next boolean NOT NULL,
    lost_reasons json NOT NULL,
    head_to_head json NOT NULL
);
CREATE INDEX ratings_contest ON ratings (contest_id);
