-- Commit ancestry, and what users decided about changes. Every key derives from content and none is a run's id,
-- so rows outlive their runs and two warehouses can be merged. All times are UTC.

-- The commits that `bench load --git` found, measured or not. Key: sha.
CREATE TABLE stored_commits (
    sha VARCHAR NOT NULL,
    parents VARCHAR NOT NULL,      -- Full hashes, separated by spaces.
    ordered_at TIMESTAMP NOT NULL, -- The commit time, raised where needed to be later than every parent's.
    subject VARCHAR NOT NULL
);

-- The commit that a run's commit_sha stands for, which may be a short hash or a tag. Key: name.
CREATE TABLE stored_commit_names (
    name VARCHAR NOT NULL,
    sha VARCHAR NOT NULL
);

-- Accepted changes, each noted where it stood at the time. Key: decision_id.
CREATE TABLE stored_acknowledgements (
    decision_id BIGINT NOT NULL,
    series_id BIGINT NOT NULL,
    branch VARCHAR,
    machine VARCHAR,
    commit_sha VARCHAR,
    ordered_at TIMESTAMP NOT NULL,
    ties_before BIGINT NOT NULL,   -- Earlier positions with the same ordered_at, as in a file with no times.
    shift DOUBLE NOT NULL,         -- The new level less the old, in the base unit.
    reason VARCHAR NOT NULL,
    decided_at TIMESTAMP NOT NULL
);

-- Patterns whose changes are set aside for a while. A NULL branch or machine matches any. Key: decision_id.
CREATE TABLE stored_mutes (
    decision_id BIGINT NOT NULL,
    benchmark VARCHAR NOT NULL,    -- The patterns as typed, with * and ?.
    metric VARCHAR NOT NULL,
    benchmark_like VARCHAR NOT NULL,
    metric_like VARCHAR NOT NULL,
    branch VARCHAR,
    machine VARCHAR,
    expires_at TIMESTAMP NOT NULL,
    reason VARCHAR NOT NULL,
    decided_at TIMESTAMP NOT NULL
);
