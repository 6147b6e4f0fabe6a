-- What a class list and a sign-on provider know of someone.

-- An address is in lower case, and comes from an admin or a provider that verified it.
ALTER TABLE users ADD email text COLLATE "C", ADD student_id text;
CREATE UNIQUE INDEX users_email ON users (email) WHERE deleted_at IS NULL;

CREATE TABLE identities (
    issuer text NOT NULL,
    subject text NOT NULL,
    user_id bigint NOT NULL REFERENCES users,
    PRIMARY KEY (issuer, subject),
    UNIQUE (user_id, issuer)
);
