-- An upload, stored as it arrives and checked afterwards.
CREATE TABLE hand_ins (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    owner_id bigint NOT NULL REFERENCES users,
    -- Null while the bot has no version yet.
    bot_id bigint REFERENCES bots ON DELETE CASCADE,
    name text NOT NULL,
    name_key text NOT NULL,
    received_at timestamptz NOT NULL,
    status text NOT NULL DEFAULT 'checking'
        CHECK (status IN ('checking', 'accepted', 'refused', 'failed')),
    file_name text NOT NULL,
    -- The files move to the version. Of those refused, each owner's last are kept.
    file bytea,
    source_name text,
    source bytea,
    version_id bigint REFERENCES versions ON DELETE CASCADE,
    -- JSON, in the parts that the site translates.
    refusal text,
    starts integer NOT NULL DEFAULT 0,
    error text
);
CREATE INDEX hand_ins_owner ON hand_ins (owner_id, contest_id, id);
CREATE INDEX hand_ins_open ON hand_ins (contest_id, received_at)
    WHERE status IN ('checking', 'failed');

-- Each process has stored every hand-in that reached it before `stored_until`.
CREATE UNLOGGED TABLE receivers (
    id bigint PRIMARY KEY,
    stored_until timestamptz NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- A ruling is staff's choice after the deadline, and counts all the same.
ALTER TABLE activations ADD ruling boolean NOT NULL DEFAULT false;

-- The activation that counts for a bot as things stood at `as_of`: the last that was in time or is
-- a ruling. A bot that has none, such as one that an admin entered late, takes its last.
CREATE FUNCTION counted_activation(bot bigint, deadline timestamptz, as_of timestamptz)
RETURNS SETOF activations LANGUAGE sql STABLE AS $$
    SELECT * FROM activations WHERE bot_id = bot AND at <= as_of
    ORDER BY ruling OR coalesce(at <= deadline, true) DESC, at DESC, id DESC LIMIT 1
$$;

ALTER TABLE tournaments
    -- Until it is null, the entrants are not fixed: so many hand-ins are still being checked.
    ADD awaited integer,
    -- Why it could not start once they were, as `hand_ins.refusal`.
    ADD cancelled_for text,
    -- A hidden tournament numbers its matches and games from blocks of their own, or the gaps in
    -- public numbers would count them.
    ADD next_match_id bigint,
    ADD next_game_id bigint,
    ADD ids_left bigint;

-- Games show their owners' logins, so a deleted account gives its own up to the next holder.
CREATE FUNCTION set_aside_login() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    WITH former AS (UPDATE users SET login = login || '~deleted-' || id
                    WHERE login = NEW.login AND deleted_at IS NOT NULL RETURNING id)
    UPDATE contest_counters SET board_revision = board_revision + 1
    WHERE contest_id IN (SELECT contest_id FROM bots JOIN former ON former.id = owner_id);
    RETURN NEW;
END
$$;
CREATE INDEX users_former_login ON users (login) WHERE deleted_at IS NOT NULL;
UPDATE users u SET login = login || '~deleted-' || id
WHERE deleted_at IS NOT NULL AND EXISTS (SELECT FROM users WHERE login = u.login AND id > u.id);
CREATE TRIGGER set_aside_login BEFORE INSERT ON users
    FOR EACH ROW EXECUTE FUNCTION set_aside_login();
