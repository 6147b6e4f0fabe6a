-- One person, one account: what a class list's platform needs back, and sign-ons that wait for staff.

ALTER TABLE users
    -- As the list wrote it. `login` may have been made from an address instead.
    ADD platform_login text,
    ADD canvas_id text,
    ADD section text,
    -- Someone else has seen the password.
    ADD password_seen boolean NOT NULL DEFAULT false;
UPDATE users SET platform_login = split_part(login, '~', 1)
WHERE NOT self_made AND NOT public_login AND email IS NULL;
-- Only a class list's first passwords have this quick hash.
UPDATE users SET password_seen = true WHERE password_hash LIKE '%$m=64,t=1,%';

-- Whether an admin has said which student this is, by a class list or by hand.
CREATE FUNCTION is_listed(person users) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
    SELECT NOT person.self_made AND (
        NOT person.public_login
        OR coalesce(person.email, person.student_id, person.platform_login) IS NOT NULL)
$$;

-- A session that was opened with a password, and not through a provider.
ALTER TABLE tokens ADD by_password boolean NOT NULL DEFAULT false;

-- After a merge, an account may have two identities at one provider.
ALTER TABLE identities DROP CONSTRAINT identities_user_id_issuer_key,
    -- The address that the provider gave, verified or not.
    ADD claimed_email text;
CREATE INDEX identities_user ON identities (user_id);

ALTER TABLE server ADD trusted_domains text[] NOT NULL DEFAULT '{}';

CREATE TABLE waiting_sign_ons (
    id bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    issuer text NOT NULL,
    subject text NOT NULL,
    email text,
    email_verified boolean NOT NULL,
    username text,
    name text,
    student_id text,
    -- Accounts.
    resembles bigint[] NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (issuer, subject)
);
