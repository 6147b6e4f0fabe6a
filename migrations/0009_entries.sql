-- An entry is a team of one or more in a contest. It owns the bots, hand-ins, drafts and deadline,
-- and people come and go.

ALTER TABLE teams RENAME TO entries;
ALTER TABLE entries
    -- Someone who works alone has no team, so these three are null.
    ALTER name DROP NOT NULL,
    ALTER name_key DROP NOT NULL,
    ALTER code DROP NOT NULL,
    ADD extension timestamptz,
    -- The person in whose name it was given.
    ADD extension_for bigint REFERENCES users,
    ADD founder_id bigint;

-- Who works on each entry. The house and each of the staff have one too, for their own bots.
CREATE TABLE authors (
    contest_id bigint NOT NULL REFERENCES contests ON DELETE CASCADE,
    user_id bigint NOT NULL REFERENCES users,
    entry_id bigint NOT NULL REFERENCES entries ON DELETE CASCADE,
    PRIMARY KEY (contest_id, user_id)
);
CREATE INDEX authors_entry ON authors (entry_id);
CREATE INDEX authors_user ON authors (user_id);

INSERT INTO authors SELECT contest_id, user_id, team_id FROM members WHERE team_id IS NOT NULL;
INSERT INTO entries (contest_id, founder_id)
    SELECT contest_id, owner_id FROM bots
    UNION SELECT contest_id, owner_id FROM hand_ins
    UNION SELECT contest_id, owner_id FROM runs
    UNION SELECT contest_id, user_id FROM drafts
    UNION SELECT contest_id, user_id FROM members WHERE extension IS NOT NULL
    EXCEPT SELECT contest_id, user_id FROM authors;
INSERT INTO authors SELECT contest_id, founder_id, id FROM entries WHERE founder_id IS NOT NULL;
ALTER TABLE entries DROP founder_id;

UPDATE entries e SET extension = latest.extension, extension_for = latest.user_id
FROM (SELECT DISTINCT ON (entry_id) entry_id, extension, user_id
      FROM members JOIN authors USING (contest_id, user_id) WHERE extension IS NOT NULL
      ORDER BY entry_id, extension DESC) latest
WHERE e.id = latest.entry_id;
DROP FUNCTION deadline_of, mates;
ALTER TABLE members DROP team_id, DROP extension;

-- From here on, `owner_id` only names the author under whose login a bot or a hand-in is shown.
ALTER TABLE bots ADD entry_id bigint REFERENCES entries;
UPDATE bots b SET entry_id = a.entry_id FROM authors a
WHERE (a.contest_id, a.user_id) = (b.contest_id, b.owner_id);
ALTER TABLE bots ALTER entry_id SET NOT NULL;
CREATE INDEX bots_entry ON bots (entry_id);

ALTER TABLE hand_ins ADD entry_id bigint REFERENCES entries ON DELETE CASCADE;
UPDATE hand_ins h SET entry_id = a.entry_id FROM authors a
WHERE (a.contest_id, a.user_id) = (h.contest_id, h.owner_id);
ALTER TABLE hand_ins ALTER entry_id SET NOT NULL;
CREATE INDEX hand_ins_entry ON hand_ins (entry_id, id);

-- Earlier states of an entry's drafts.
CREATE TABLE draft_history (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    entry_id bigint NOT NULL REFERENCES entries ON DELETE CASCADE,
    language text NOT NULL,
    reason text NOT NULL,
    -- As in `drafts`.
    files text NOT NULL,
    sha256 bytea NOT NULL,
    size integer NOT NULL GENERATED ALWAYS AS (octet_length(files)) STORED,
    saved_by bigint NOT NULL REFERENCES users,
    saved_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX draft_history_entry ON draft_history (entry_id, language, id);

-- Mates had a draft each, and saw the one saved last. The others go to the history.
ALTER TABLE drafts ADD entry_id bigint REFERENCES entries ON DELETE CASCADE;
UPDATE drafts d SET entry_id = a.entry_id FROM authors a
WHERE (a.contest_id, a.user_id) = (d.contest_id, d.user_id);
WITH covered AS (
    DELETE FROM drafts d
    WHERE revision < (SELECT max(revision) FROM drafts
                      WHERE (contest_id, entry_id, language) = (d.contest_id, d.entry_id, d.language))
    RETURNING *)
INSERT INTO draft_history (entry_id, language, reason, files, sha256, saved_by, saved_at)
SELECT entry_id, language, 'merge', files, sha256(convert_to(files, 'UTF8')), user_id, saved_at
FROM covered ORDER BY revision;
ALTER TABLE drafts DROP contest_id, ADD PRIMARY KEY (entry_id, language);
ALTER TABLE drafts RENAME user_id TO saved_by;

-- The contest's deadline, or the entry's extension.
CREATE FUNCTION deadline_of(entry bigint) RETURNS timestamptz LANGUAGE sql STABLE AS $$
    SELECT greatest(c.deadline, e.extension) FROM entries e JOIN contests c ON c.id = e.contest_id
    WHERE e.id = entry AND c.deadline IS NOT NULL
$$;

-- False for the bots of the house and of the staff, which are there to be played against.
CREATE FUNCTION competes(entry bigint) RETURNS boolean LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM authors a JOIN users u ON u.id = a.user_id
                   LEFT JOIN members m USING (contest_id, user_id)
                   WHERE a.entry_id = entry AND u.id <> 1 AND NOT u.admin AND m.staff IS NOT TRUE)
$$;

-- A contestant made it after the contest's deadline, so it counts only under an extension.
ALTER TABLE activations ADD late boolean NOT NULL DEFAULT false;
UPDATE activations a SET late = true FROM bots b JOIN contests c ON c.id = b.contest_id
WHERE b.id = a.bot_id AND a.at > c.deadline AND competes(b.entry_id)
  AND EXISTS (SELECT FROM rulings r WHERE r.contest_id = c.id AND kind = 'extension' AND r.at < a.at);

-- The activation that counts for a bot as things stood at `as_of`: the last that was in time or is
-- a ruling. A bot that has none, such as one that staff entered afterwards, takes its last that is
-- not late.
CREATE OR REPLACE FUNCTION counted_activation(bot bigint, deadline timestamptz, as_of timestamptz)
RETURNS SETOF activations LANGUAGE sql STABLE AS $$
    SELECT * FROM activations
    WHERE bot_id = bot AND at <= as_of AND (ruling OR coalesce(at <= deadline, true) OR NOT late)
    ORDER BY ruling OR coalesce(at <= deadline, true) DESC, at DESC, id DESC LIMIT 1
$$;

ALTER TABLE tournaments
    -- Until it is null, the draw waits for extensions that end at this time.
    ADD extensions_until timestamptz,
    -- It takes the versions that counted at this time.
    ADD entries_at timestamptz;
UPDATE tournaments SET entries_at = created_at;
ALTER TABLE tournaments ALTER entries_at SET NOT NULL;
