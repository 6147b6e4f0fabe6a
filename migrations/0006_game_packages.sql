-- Organisers' own games. A package never changes: a mended one is a new version.
CREATE TABLE game_packages (
    -- Of `zip`.
    sha256 bytea PRIMARY KEY,
    name text NOT NULL,
    version integer NOT NULL,
    -- Its game.toml, which is all that most requests need of it.
    manifest text NOT NULL,
    zip bytea NOT NULL,
    uploaded_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (name, version)
);

-- Built once, so that every contest has the same modules, whatever compilers its server has.
CREATE TABLE package_bots (
    package bytea REFERENCES game_packages,
    name text,
    language text NOT NULL,
    module bytea NOT NULL,
    PRIMARY KEY (package, name)
);

ALTER TABLE rulesets
    ADD package bytea REFERENCES game_packages,
    DROP CONSTRAINT rulesets_game_settings_key;
CREATE UNIQUE INDEX rulesets_once ON rulesets (game, coalesce(package, ''), settings);

-- Every version that a contest has had. Whoever sees its old games needs their rules to prove them.
CREATE TABLE contest_packages (
    contest_id bigint REFERENCES contests ON DELETE CASCADE,
    package bytea REFERENCES game_packages,
    PRIMARY KEY (package, contest_id)
);
