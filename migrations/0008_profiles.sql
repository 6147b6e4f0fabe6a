-- Whether a run also counts its draft's fuel by function.
ALTER TABLE runs ADD profiled boolean NOT NULL DEFAULT false;
