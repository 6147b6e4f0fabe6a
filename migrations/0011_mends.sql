-- Faults in a package's rules, and what survives their mending.

-- The first action of each version that crashed the rules, and in how many games one did.
CREATE TABLE crashes (
    version_id bigint NOT NULL REFERENCES versions ON DELETE CASCADE,
    ruleset_id bigint NOT NULL,
    game_id bigint NOT NULL,
    report text NOT NULL,
    games bigint NOT NULL,
    PRIMARY KEY (version_id, ruleset_id)
);
CREATE INDEX queue_failed ON queue (match_id) WHERE failed;

-- A match that also counts under a mended version of its package, which plays it back unchanged.
CREATE TABLE carried_matches (
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    ruleset_id bigint NOT NULL,
    match_id bigint NOT NULL,
    PRIMARY KEY (contest_id, ruleset_id, match_id)
);

ALTER TABLE contest_counters
    -- Until it is null, this ruleset's matches are being played back under the present one.
    ADD carry_from bigint REFERENCES rulesets,
    -- The last match that has been.
    ADD carried_through bigint NOT NULL DEFAULT 0;

-- Its team withdrew it after the contest's deadline, so that holds only while the extension does.
ALTER TABLE bots ADD withdrawn_late boolean NOT NULL DEFAULT false;

-- What an admin has uploaded since then is staff's work. Null for one who has always been.
ALTER TABLE users ADD admin_since timestamptz;
