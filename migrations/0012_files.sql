-- Bots' bytes are stored once, by digest. Whatever no foreign key names any more is swept away.

-- A piece of a blob. Pieces are cut where the content says, so that a module shares those of the
-- data that it carries.
ALTER TABLE versions DROP CONSTRAINT versions_sha256_fkey;
ALTER TABLE modules RENAME TO chunks;
ALTER INDEX modules_pkey RENAME TO chunks_pkey;

-- A file's content, a module or an upload.
CREATE TABLE blobs (
    sha256 bytea PRIMARY KEY,
    size integer NOT NULL
);
CREATE TABLE blob_chunks (
    blob bytea REFERENCES blobs ON DELETE CASCADE,
    position integer,
    chunk bytea NOT NULL REFERENCES chunks,
    PRIMARY KEY (blob, position)
);
CREATE INDEX blob_chunks_chunk ON blob_chunks (chunk);

-- Files under their paths. The digest is of that list. A bot starts in the first.
CREATE TABLE folders (sha256 bytea PRIMARY KEY);
CREATE TABLE folder_files (
    folder bytea REFERENCES folders ON DELETE CASCADE,
    position integer,
    path text NOT NULL,
    blob bytea NOT NULL REFERENCES blobs,
    -- The editor opens it as text: it is source, or was typed there.
    is_text boolean NOT NULL,
    PRIMARY KEY (folder, position)
);
CREATE INDEX folder_files_blob ON folder_files (blob);

-- Data files that someone has sent, and that their draft may not name yet.
CREATE TABLE sent_files (
    contest_id bigint REFERENCES contests ON DELETE CASCADE,
    user_id bigint REFERENCES users,
    blob bytea REFERENCES blobs,
    sent_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (contest_id, user_id, blob)
);
CREATE INDEX sent_files_blob ON sent_files (blob);

-- What counts toward each account's room in a contest. It keeps no chunk from being swept.
CREATE TABLE brought_chunks (
    contest_id bigint REFERENCES contests ON DELETE CASCADE,
    user_id bigint REFERENCES users,
    chunk bytea REFERENCES chunks ON DELETE CASCADE,
    size integer NOT NULL,
    PRIMARY KEY (contest_id, user_id, chunk)
);
CREATE INDEX brought_chunks_chunk ON brought_chunks (chunk);

-- What is stored already becomes blobs of one chunk, and its columns hold their digests.
INSERT INTO chunks
SELECT sha256(bytes), bytes FROM (
    SELECT source AS bytes FROM versions
    UNION ALL SELECT file FROM hand_ins
    UNION ALL SELECT source FROM hand_ins
    UNION ALL SELECT file FROM runs) stored
WHERE bytes IS NOT NULL ON CONFLICT DO NOTHING;
INSERT INTO blobs SELECT sha256, length(bytes) FROM chunks;
INSERT INTO blob_chunks SELECT sha256, 0, sha256 FROM chunks;
UPDATE versions SET source = sha256(source) WHERE source IS NOT NULL;
UPDATE hand_ins SET file = sha256(file), source = sha256(source)
WHERE file IS NOT NULL OR source IS NOT NULL;
UPDATE runs SET file = sha256(file) WHERE file IS NOT NULL;

ALTER TABLE versions
    ADD FOREIGN KEY (sha256) REFERENCES blobs,
    -- The upload as it came. A draft and a large zip leave only their `files`.
    ADD FOREIGN KEY (source) REFERENCES blobs,
    ADD files bytea REFERENCES folders,
    ADD files_language text,
    -- Until it is true, `files` has yet to be read from the module or from `source`.
    ADD files_read boolean NOT NULL DEFAULT false;
CREATE INDEX versions_module ON versions (sha256);
CREATE INDEX versions_source ON versions (source) WHERE source IS NOT NULL;
CREATE INDEX versions_files ON versions (files) WHERE files IS NOT NULL;

-- A hand-in or a run is one `file`, or a draft's `files`.
ALTER TABLE hand_ins
    ADD FOREIGN KEY (file) REFERENCES blobs,
    ADD FOREIGN KEY (source) REFERENCES blobs,
    ADD files bytea REFERENCES folders;
CREATE INDEX hand_ins_file ON hand_ins (file) WHERE file IS NOT NULL;
CREATE INDEX hand_ins_source ON hand_ins (source) WHERE source IS NOT NULL;
CREATE INDEX hand_ins_files ON hand_ins (files) WHERE files IS NOT NULL;

ALTER TABLE runs
    ADD FOREIGN KEY (file) REFERENCES blobs,
    ADD files bytea REFERENCES folders;
CREATE INDEX runs_file ON runs (file) WHERE file IS NOT NULL;
CREATE INDEX runs_files ON runs (files) WHERE files IS NOT NULL;

-- A draft's data files. Its text changes at each key, and stays in `files`.
ALTER TABLE drafts ADD data bytea REFERENCES folders;
CREATE INDEX drafts_data ON drafts (data) WHERE data IS NOT NULL;
ALTER TABLE draft_history ADD data bytea REFERENCES folders;
CREATE INDEX draft_history_data ON draft_history (data) WHERE data IS NOT NULL;
