-- How a tournament ended, as JSON. It is written once, so that no later release ranks it anew.
CREATE TABLE standings (
    tournament_id bigint PRIMARY KEY REFERENCES tournaments ON DELETE CASCADE,
    ranking text NOT NULL
);
