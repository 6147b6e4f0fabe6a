-- Courses: private contests, staff, teams, extensions, rulings, announcements and milestones.

ALTER TABLE contests
    ADD visibility text NOT NULL DEFAULT 'public' CHECK (visibility IN ('public', 'members')),
    ADD show_owners boolean NOT NULL DEFAULT true,
    ADD team_size integer NOT NULL DEFAULT 1,
    -- From then on, whatever version counts plays the secret seeds.
    ADD marking_since timestamptz,
    ADD archived_at timestamptz;

CREATE TABLE teams (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    name text NOT NULL,
    name_key text NOT NULL,
    code text NOT NULL,
    UNIQUE (contest_id, name_key),
    UNIQUE (contest_id, code)
);

ALTER TABLE members
    ADD staff boolean NOT NULL DEFAULT false,
    ADD team_id bigint REFERENCES teams ON DELETE SET NULL,
    ADD extension timestamptz;
CREATE INDEX members_team ON members (team_id) WHERE team_id IS NOT NULL;

-- Who sent it, unless its bot's owner did before there were teams.
ALTER TABLE versions ADD sender_id bigint REFERENCES users;
ALTER TABLE hand_ins
    ADD sender_id bigint REFERENCES users,
    -- Staff sent it for its owner after their deadline, and it counts all the same.
    ADD ruling boolean NOT NULL DEFAULT false;

-- Whether a contest exists at all for someone, or for a stranger if `person` is null.
CREATE FUNCTION sees(contest contests, person bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT contest.visibility = 'public'
        OR EXISTS (SELECT FROM members WHERE contest_id = contest.id AND user_id = person)
        OR EXISTS (SELECT FROM users WHERE id = person AND admin)
$$;

-- Someone and the rest of their team. A bot has one owner, and belongs to all of these.
CREATE FUNCTION mates(contest bigint, person bigint) RETURNS bigint[] LANGUAGE sql STABLE AS $$
    SELECT coalesce(array_agg(mate.user_id), ARRAY[person])
    FROM members own JOIN members mate USING (team_id)
    WHERE own.contest_id = contest AND own.user_id = person
$$;

-- The contest's deadline, or the latest extension in someone's team.
CREATE FUNCTION deadline_of(contest bigint, person bigint) RETURNS timestamptz
LANGUAGE sql STABLE AS $$
    SELECT greatest(deadline, (SELECT max(extension) FROM members WHERE contest_id = contest
                               AND extension IS NOT NULL AND user_id = ANY(mates(contest, person))))
    FROM contests WHERE id = contest AND deadline IS NOT NULL
$$;

CREATE TABLE rulings (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    by_id bigint NOT NULL REFERENCES users,
    at timestamptz NOT NULL DEFAULT now(),
    kind text NOT NULL,
    subject text NOT NULL,
    detail text NOT NULL,
    reason text
);
CREATE INDEX rulings_contest ON rulings (contest_id, id);

CREATE TABLE announcements (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    text text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX announcements_contest ON announcements (contest_id, id);

CREATE TABLE milestones (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    name text NOT NULL,
    name_key text NOT NULL,
    -- Versions.
    opponents bigint[] NOT NULL,
    practice_seeds bigint[] NOT NULL,
    secret_seeds bigint[] NOT NULL,
    marks double precision NOT NULL,
    pass double precision,
    min_score double precision,
    UNIQUE (contest_id, name_key)
);

-- The matches are hidden challenges, with the entry as their first bot.
CREATE TABLE milestone_matches (
    milestone_id bigint NOT NULL REFERENCES milestones ON DELETE CASCADE,
    ruleset_id bigint NOT NULL,
    secret boolean NOT NULL,
    -- Who plays: for marks the module's hash, so that equal modules share their games; for
    -- practice the bot's own first version with that module.
    player text NOT NULL,
    seed bigint NOT NULL,
    match_id bigint NOT NULL UNIQUE,
    PRIMARY KEY (milestone_id, ruleset_id, secret, player, seed)
);
