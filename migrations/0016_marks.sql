-- A marking scheme: partial credit, marks by rank, late work, adjustments, feedback and the release.

-- A milestone with no opponents gives marks by rank, in a tournament that may be named later.
ALTER TABLE milestones
    -- The mean points that earn nothing, and those that earn all.
    ADD scale double precision[],
    ADD tournament_id bigint REFERENCES tournaments ON DELETE CASCADE,
    -- The marks of each place, from the first. The last is also for all later places.
    ADD places double precision[];

ALTER TABLE contests
    ADD late_until timestamptz,
    -- Per cent, for each day begun.
    ADD late_penalty double precision NOT NULL DEFAULT 0,
    ADD marks_released_at timestamptz;

ALTER TABLE members ADD adjustment double precision NOT NULL DEFAULT 0, ADD adjustment_comment text;
ALTER TABLE entries ADD feedback text;

-- The activations of a bot that are marked: the one that counts, and the last of its late work.
CREATE FUNCTION marked_activations(bot bigint, deadline timestamptz, late_until timestamptz)
RETURNS TABLE (version_id bigint, late_at timestamptz, days_late integer) LANGUAGE sql STABLE AS $$
    WITH counted AS (SELECT * FROM counted_activation(bot, deadline, 'infinity'))
    SELECT version_id, NULL, 0 FROM counted
    UNION ALL
    (SELECT a.version_id, a.at, ceil(extract(epoch FROM a.at - deadline) / 86400)::integer
     FROM activations a
     WHERE a.bot_id = bot AND a.at > deadline AND a.at <= late_until
       AND a.at > coalesce((SELECT at FROM counted), '-infinity')
     ORDER BY a.at DESC, a.id DESC LIMIT 1)
$$;
