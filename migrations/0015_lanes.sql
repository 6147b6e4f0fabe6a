-- graphile_worker holds the leases and counts the starts. What stays here is whose turn it is.

-- One payer's work of one kind. `payer_id` is that of an account, an entry, a contest or a tournament.
CREATE TABLE lanes (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    payer text NOT NULL CHECK (payer IN ('account', 'entry', 'contest', 'tournament')),
    payer_id bigint NOT NULL,
    kind text NOT NULL,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    -- The versions that a worker must have.
    engine text NOT NULL,
    -- The job that will take its next turn, and the number of that turn.
    ticket bigint,
    turn bigint NOT NULL DEFAULT 0,
    -- What waits in it are a ladder's games for a version that has had its first.
    is_late boolean NOT NULL DEFAULT false,
    -- CPU seconds as of `used_at`, which fade.
    used float8 NOT NULL DEFAULT 0,
    used_at timestamptz NOT NULL DEFAULT now(),
    -- CPU seconds in all, and the games that they gave.
    total float8 NOT NULL DEFAULT 0,
    games bigint NOT NULL DEFAULT 0,
    UNIQUE (payer_id, kind, contest_id, engine)
) WITH (fillfactor = 50);
CREATE INDEX lanes_contest ON lanes (contest_id);

-- Use fades to 1/e in five minutes. PostgreSQL calls a result too close to zero an error.
CREATE FUNCTION faded(used float8, used_at timestamptz) RETURNS float8 LANGUAGE sql STABLE
    AS 'SELECT (used + 1e-9) * exp(-least(50, extract(epoch FROM now() - used_at)::float8 / 300))';

-- Without a payer, it is for all of that kind.
CREATE TABLE pauses (
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    kind text NOT NULL,
    payer_id bigint
);

CREATE VIEW lane_states AS SELECT id,
    EXISTS (SELECT FROM pauses p WHERE (p.contest_id, p.kind) = (l.contest_id, l.kind)
            AND coalesce(p.payer_id = l.payer_id, true)) AS is_paused,
    (SELECT sum(faded(used, used_at)) FROM lanes own
     WHERE (own.payer_id, own.payer) = (l.payer_id, l.payer)) AS recent
FROM lanes l;

CREATE TEMPORARY TABLE waiting AS
SELECT q.match_id, NULL::bigint AS run_id, m.kind, m.contest_id, split_part(lane, '@', 2) AS engine,
       failed, error, queued_at,
       CASE m.kind WHEN 'tournament' THEN m.tournament_id WHEN 'marking' THEN m.contest_id
           WHEN 'challenge' THEN coalesce(substring(lane FROM '^\w+:(\d+)@')::bigint, b.owner_id)
           WHEN 'trial' THEN b.owner_id ELSE b.entry_id END AS payer_id
FROM queue q JOIN matches m ON m.id = q.match_id
JOIN versions v ON v.id = m.version_ids[1] JOIN bots b ON b.id = v.bot_id
UNION ALL
SELECT NULL, id, 'run', contest_id, '', false, NULL, created_at, owner_id FROM runs WHERE ended_at IS NULL;

DROP TABLE queue, shares;

-- The matches and runs that have no result.
CREATE TABLE queue (
    lane_id bigint NOT NULL REFERENCES lanes ON DELETE CASCADE,
    id bigint GENERATED ALWAYS AS IDENTITY,
    match_id bigint UNIQUE,
    run_id bigint REFERENCES runs ON DELETE CASCADE,
    -- The job that has claimed it.
    job bigint,
    -- It has had its last start, with nothing else running.
    tried_alone boolean NOT NULL DEFAULT false,
    failed boolean NOT NULL DEFAULT false,
    error text,
    queued_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (lane_id, id),
    CHECK (num_nonnulls(match_id, run_id) = 1)
) WITH (fillfactor = 50);
CREATE INDEX queue_run ON queue (run_id) WHERE run_id IS NOT NULL;

INSERT INTO lanes (payer, payer_id, kind, contest_id, engine)
SELECT DISTINCT CASE WHEN kind = 'tournament' THEN 'tournament' WHEN kind = 'marking' THEN 'contest'
                     WHEN kind IN ('ladder', 'practice') THEN 'entry' ELSE 'account' END,
       payer_id, kind, contest_id, engine
FROM waiting;
INSERT INTO queue (lane_id, match_id, run_id, failed, error, queued_at)
SELECT l.id, match_id, run_id, failed, error, queued_at
FROM waiting JOIN lanes l USING (payer_id, kind, contest_id, engine) ORDER BY match_id, run_id;
DROP TABLE waiting;

-- A server gives that work new jobs when it starts. A backup has no jobs, nor their schema.
DO $$ BEGIN
    IF to_regclass('graphile_worker.jobs') IS NOT NULL THEN
        PERFORM graphile_worker.force_unlock_workers(ARRAY(
            SELECT DISTINCT locked_by FROM graphile_worker.jobs WHERE locked_by IS NOT NULL));
        PERFORM graphile_worker.complete_jobs(ARRAY(
            SELECT id FROM graphile_worker.jobs WHERE task_identifier IN ('play_lane_v1', 'play_run_v1')));
    END IF;
END $$;

-- While a run is played, `replay` has its first `turns`.
ALTER TABLE runs DROP starts, ADD turns integer NOT NULL DEFAULT 0, DROP CONSTRAINT runs_status_check,
    ADD CHECK (status IN ('queued', 'running', 'finished', 'refused', 'cancelled'));
