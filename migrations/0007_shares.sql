-- Fair shares of the workers, the bench, and tournaments that are read a change at a time.

-- The CPU seconds that a lane had lately used at `at`. They fade with time.
CREATE UNLOGGED TABLE shares (
    lane text COLLATE "C" PRIMARY KEY,
    used double precision NOT NULL,
    at timestamptz NOT NULL
) WITH (fillfactor = 50);

ALTER TABLE versions
    -- It lost nearly all its trial's turns, and stays off the ladder.
    ADD benched boolean NOT NULL DEFAULT false,
    -- What a game of it costs, going by its trial.
    ADD trial_fuel bigint NOT NULL DEFAULT 0;
UPDATE versions v SET benched = true FROM matches m
WHERE m.id = v.trial_match_id
  AND 10 * (SELECT sum(value::bigint) FROM json_each_text(m.result -> 'bots' -> 0 -> 'lost'))
      >= 9 * (m.result -> 'bots' -> 0 ->> 'turns')::bigint;

ALTER TABLE tournaments
    -- It grows whenever pairings, matches or results are added.
    ADD revision bigint NOT NULL DEFAULT 0,
    -- Those of `games_done` that are in hidden rounds.
    ADD games_hidden bigint NOT NULL DEFAULT 0;
UPDATE tournaments t SET games_hidden = (
    SELECT coalesce(sum(cardinality(game_ids)), 0) FROM matches
    WHERE tournament_id = t.id AND hidden AND result IS NOT NULL)
WHERE revealed_rounds IS NOT NULL;

-- The revision of its tournament that brought its result.
ALTER TABLE matches ADD revision bigint;
CREATE INDEX matches_revision ON matches (tournament_id, revision) WHERE revision IS NOT NULL;
