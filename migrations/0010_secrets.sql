-- Who may know a login, a name, a module or a marked game.

ALTER TABLE users
    -- Its holder made it, and no admin has said who that is.
    ADD self_made boolean NOT NULL DEFAULT false,
    -- False for a login that a class list or a provider gave: it is often a real name.
    ADD public_login boolean NOT NULL DEFAULT true;

-- Nothing recorded how an account was made. Signing up gives a token at the same moment, a first
-- sign-on gives an identity, and a class list makes all its accounts at one moment.
WITH traits AS (
    SELECT id, count(*) OVER (PARTITION BY created_at) > 1 AS in_batch,
           coalesce(real_name, email, student_id) IS NOT NULL AS described,
           EXISTS (SELECT FROM identities WHERE user_id = u.id) AS signs_on,
           EXISTS (SELECT FROM tokens WHERE user_id = u.id AND created_at = u.created_at) AS signed_up
    FROM users u WHERE id > 2)
UPDATE users u SET
    public_login = NOT in_batch AND NOT signs_on AND (signed_up OR NOT described),
    self_made = NOT in_batch AND (signed_up OR NOT described OR signs_on AND student_id IS NULL)
FROM traits WHERE traits.id = u.id;

ALTER TABLE members
    -- Staff enrolled them, or they had the join code. Anyone can join an open contest.
    ADD invited boolean NOT NULL DEFAULT false,
    -- They came by themselves, or an admin enrolled them: staff may read their name, address and number.
    ADD disclosed boolean NOT NULL DEFAULT false;
UPDATE members m SET
    invited = m.staff OR NOT u.self_made OR c.join_code IS NOT NULL OR c.visibility = 'members',
    disclosed = NOT EXISTS (SELECT FROM rulings r JOIN users ruler ON ruler.id = by_id
                            WHERE r.contest_id = c.id AND subject = u.login AND NOT ruler.admin
                              AND kind IN ('enrolment', 'staff', 'extension', 'upload'))
             OR EXISTS (SELECT FROM hand_ins WHERE contest_id = c.id AND sender_id = u.id)
             OR NOT u.self_made AND u.created_at IN (
                    SELECT other.created_at FROM members JOIN users other ON other.id = user_id
                    WHERE contest_id = c.id AND other.id <> u.id)
FROM users u, contests c WHERE u.id = m.user_id AND c.id = m.contest_id;

-- The editor named a first bot after its author's login.
WITH named AS (
    SELECT DISTINCT b.id, 'bot-' || u.id AS plain FROM bots b JOIN users u ON u.login = b.name_key
    WHERE NOT u.public_login AND b.owner_id <> 1
      AND (u.id = b.owner_id OR u.id IN (SELECT sender_id FROM versions WHERE bot_id = b.id))),
free AS (
    SELECT b.id, plain || CASE WHEN EXISTS (SELECT FROM bots WHERE contest_id = b.contest_id
                                            AND name_key = plain)
                               THEN '-' || left(md5(random()::text), 6) ELSE '' END AS name
    FROM named JOIN bots b USING (id))
UPDATE bots b SET name = free.name, name_key = free.name FROM free WHERE free.id = b.id;

-- Its team or the staff chose to publish it, though it is a script or an opponent.
ALTER TABLE bots ADD published boolean NOT NULL DEFAULT false;

ALTER TABLE versions
    -- The server made the module from `source`. Otherwise that is only what was sent beside it.
    ADD source_built boolean NOT NULL DEFAULT false,
    -- XORed into the secret seeds, for a version that came to count after they had been shown.
    ADD seed_mask bigint NOT NULL DEFAULT 0;
UPDATE versions v SET source_built = true
WHERE source IS NOT NULL AND language <> 'wasm'
  AND (language IN ('cpp', 'c', 'rust')
       OR id NOT IN (SELECT version_id FROM hand_ins WHERE source_name IS NOT NULL AND version_id IS NOT NULL));

ALTER TABLE contests
    -- Set if its deadline was changed after students could see the secret seeds.
    ADD seeds_shown_at timestamptz,
    ADD copied_from bigint REFERENCES contests ON DELETE SET NULL;

-- A milestone's matches have purposes of their own.
ALTER TABLE matches DROP CONSTRAINT matches_kind_check;
UPDATE matches m SET kind = CASE WHEN secret THEN 'marking' ELSE 'practice' END
FROM milestone_matches p WHERE p.match_id = m.id;
-- What remains belonged to a milestone that was removed.
UPDATE matches SET kind = 'marking' WHERE kind = 'challenge' AND hidden;
ALTER TABLE matches ADD CONSTRAINT matches_kind_check
    CHECK (kind IN ('trial', 'challenge', 'ladder', 'practice', 'marking', 'tournament'));
UPDATE queue SET lane = regexp_replace(lane, '^challenge:milestone-(\w+)-', '\1:')
WHERE lane LIKE 'challenge:milestone-%';

-- Equal modules shared their marked games, which told each team of the other. Each version now
-- plays its own, and keeps the results that it had.
ALTER TABLE milestone_matches DROP CONSTRAINT milestone_matches_match_id_key;
INSERT INTO milestone_matches
SELECT DISTINCT p.milestone_id, p.ruleset_id, true, v.original_id::text, p.seed, p.match_id
FROM milestone_matches p JOIN matches m ON m.id = p.match_id
JOIN versions v ON encode(v.sha256, 'hex') = p.player
JOIN bots b ON b.id = v.bot_id AND b.contest_id = m.contest_id
WHERE p.secret AND (m.result IS NOT NULL OR v.id = m.version_ids[1]);
DELETE FROM milestone_matches WHERE length(player) = 64;
ALTER TABLE milestone_matches ALTER player TYPE bigint USING player::bigint;
ALTER TABLE milestone_matches RENAME player TO original_id;
CREATE INDEX milestone_matches_match ON milestone_matches (match_id);
CREATE INDEX milestone_matches_original ON milestone_matches (original_id);

UPDATE contest_counters SET board_revision = board_revision + 1, refit_asked = refit_asked + 1,
                            ladder_asked = ladder_asked + 1;
