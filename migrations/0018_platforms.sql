-- Learning platforms, through LTI 1.3.

-- The RSA key with which this server signs what it sends them, in PKCS #1.
ALTER TABLE server ADD lti_key bytea;

CREATE TABLE platforms (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    name text NOT NULL,
    issuer text NOT NULL,
    client_id text NOT NULL,
    deployments text[] NOT NULL,
    auth_url text NOT NULL,
    token_url text NOT NULL,
    keys_url text NOT NULL,
    audience text,
    -- The issuer of its people in `identities`. It never changes.
    realm text NOT NULL,
    UNIQUE (issuer, client_id)
);

-- Links with which a platform may register itself, once.
CREATE TABLE platform_invitations (sha256 bytea PRIMARY KEY, expires_at timestamptz NOT NULL);

-- A launch that was found true. Its row outlasts it, so that it cannot be sent again.
CREATE TABLE launches (
    nonce text PRIMARY KEY,
    -- The digest of the secret that lets its browser go on. It is null once that is spent.
    ticket bytea UNIQUE,
    platform_id bigint NOT NULL REFERENCES platforms ON DELETE CASCADE,
    message text NOT NULL,
    expires_at timestamptz NOT NULL
);

-- What a teacher gives at the platform to add this contest to a course. It is good once.
CREATE TABLE course_keys (
    contest_id bigint PRIMARY KEY REFERENCES contests ON DELETE CASCADE,
    key text NOT NULL UNIQUE
);

-- A contest in one course of a platform.
CREATE TABLE courses (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    platform_id bigint NOT NULL REFERENCES platforms ON DELETE CASCADE,
    deployment text NOT NULL,
    context text NOT NULL,
    title text NOT NULL,
    -- The resource links that lead to the contest.
    links text[] NOT NULL DEFAULT '{}',
    roster_url text,
    -- Its column in the gradebook, and the list of all its columns.
    line_item text,
    line_items text,
    scopes text[] NOT NULL DEFAULT '{}',

    roster_read_at timestamptz,
    -- Set by a launch or by staff, whose wish a reading that is under way must not undo.
    wants_roster boolean NOT NULL DEFAULT true,
    -- Null once nothing more can change.
    due_at timestamptz DEFAULT now(),
    -- The contest's last ruling when the marks were last read. A later one may have changed them.
    ruling_seen bigint NOT NULL DEFAULT 0,
    leased_until timestamptz,
    failures integer NOT NULL DEFAULT 0,
    error text,
    UNIQUE (platform_id, deployment, context, contest_id)
);
CREATE INDEX courses_contest ON courses (contest_id);

CREATE TABLE course_members (
    course_id bigint REFERENCES courses ON DELETE CASCADE,
    subject text,
    -- Null once they have left the course.
    role text CHECK (role IN ('student', 'staff')),
    -- The role that their account was last given in the contest.
    given text,
    -- They are the contest's staff only because the platform says so.
    appointed boolean NOT NULL DEFAULT false,
    -- The score that the gradebook should have, and the last that it took, with that one's column.
    owed jsonb,
    sent jsonb,
    sent_to text,
    error text,
    PRIMARY KEY (course_id, subject)
);
