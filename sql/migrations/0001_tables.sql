-- The tables behind the views. Keys are not declared, because they slow loading tenfold; they are checked by query.
-- All times are UTC.

-- What was loaded. These tables only record; nothing in them depends on other files.

-- One version of one path.
CREATE TABLE stored_files (
    file_id BIGINT NOT NULL,
    path VARCHAR NOT NULL,
    size BIGINT NOT NULL,
    mtime_ns BIGINT NOT NULL,
    ctime_ns BIGINT NOT NULL,
    sha256 VARCHAR,                -- Of the decompressed content. NULL if the file was not read.
    length BIGINT,                 -- Bytes that sha256 covers.
    lines BIGINT,
    after_line BIGINT NOT NULL,    -- Lines up to this one belong to an earlier version of the path.
    loader VARCHAR,
    registry BIGINT NOT NULL,      -- Fingerprint of the loaders that were on offer.
    outcome VARCHAR NOT NULL,      -- loaded, skipped, failed or archive.
    given VARCHAR NOT NULL,        -- The load's options, as JSON.
    loaded_at TIMESTAMP NOT NULL,
    forced_at TIMESTAMP
);

-- One execution as one file tells it.
CREATE TABLE stored_readings (
    reading_id BIGINT NOT NULL,
    file_id BIGINT NOT NULL,
    loader VARCHAR NOT NULL,
    ordinal BIGINT NOT NULL,       -- Position among that loader's readings of the file, from 1.
    content_id BIGINT,             -- Its samples, which copies of a file share.
    samples BIGINT NOT NULL,
    precision BIGINT NOT NULL,
    execution_key BIGINT NOT NULL, -- Equal for readings that tell of the same numbers.
    occasion BIGINT NOT NULL,      -- Tells apart executions that gave the same numbers.
    evidence BIGINT NOT NULL,      -- What occasion comes from: 1 the content, 2 the path, 3 the options, 4 nothing.
    handle VARCHAR,
    joins VARCHAR,
    name VARCHAR,
    started_at TIMESTAMP,
    time_source VARCHAR,
    modified_at TIMESTAMP NOT NULL,
    commit_sha VARCHAR,
    branch VARCHAR,
    labels VARCHAR NOT NULL,
    given_run VARCHAR,
    given_run_id BIGINT,
    given_commit VARCHAR,
    given_branch VARCHAR,
    given_labels VARCHAR NOT NULL,
    removed_at TIMESTAMP
);

-- Naming a column's compression spares DuckDB trying every kind on each insert.
CREATE TABLE stored_samples (
    content_id BIGINT NOT NULL USING COMPRESSION rle,
    position INTEGER NOT NULL USING COMPRESSION bitpacking,
    series_id BIGINT NOT NULL,
    field_id BIGINT NOT NULL,
    raw_value DOUBLE NOT NULL,
    line INTEGER USING COMPRESSION bitpacking,
    n BIGINT USING COMPRESSION rle
);

CREATE TABLE stored_series (
    series_id BIGINT NOT NULL,
    benchmark VARCHAR NOT NULL,
    params VARCHAR NOT NULL,
    metric VARCHAR NOT NULL,
    unit VARCHAR,
    better VARCHAR
);

-- What many samples have in common. The columns from unit on are filled from units_v1.
CREATE TABLE stored_fields (
    field_id BIGINT NOT NULL,
    metric VARCHAR NOT NULL,
    raw_unit VARCHAR,
    kind VARCHAR NOT NULL,
    statistic VARCHAR NOT NULL,
    context VARCHAR,
    unit VARCHAR,
    multiplier DOUBLE NOT NULL,
    divisor DOUBLE NOT NULL,
    better VARCHAR
);

CREATE TABLE stored_problems (
    file_id BIGINT NOT NULL,
    reading_id BIGINT,             -- NULL for a problem with the file as a whole.
    position BIGINT NOT NULL,
    line BIGINT,
    severity VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    message VARCHAR NOT NULL,
    benchmark VARCHAR,
    params VARCHAR
);

-- What users decided.

CREATE TABLE stored_baselines (
    name VARCHAR NOT NULL,
    run_id BIGINT NOT NULL,
    pinned_at TIMESTAMP NOT NULL
);

-- The [[metrics]] of bench.toml. The last rule that matches a series and has a value wins.
CREATE TABLE stored_rules (
    position BIGINT NOT NULL,
    benchmark_like VARCHAR NOT NULL,
    metric_like VARCHAR NOT NULL,
    better VARCHAR,                -- lower, higher or neither.
    threshold_pct DOUBLE
);

-- What follows from the tables above, worked out again on every write.

CREATE TABLE stored_run_readings (
    run_id BIGINT NOT NULL,
    execution_id BIGINT NOT NULL,
    reading_id BIGINT NOT NULL,
    file_id BIGINT NOT NULL,
    content_id BIGINT,
    path VARCHAR NOT NULL,
    loader VARCHAR NOT NULL,
    counted BOOLEAN NOT NULL       -- False if another file tells of the same execution better.
);

CREATE TABLE stored_runs (
    run_id BIGINT NOT NULL,
    run VARCHAR NOT NULL,
    is_named BOOLEAN NOT NULL,
    started_at TIMESTAMP NOT NULL,
    time_source VARCHAR NOT NULL,
    commit_sha VARCHAR,
    branch VARCHAR,
    machine VARCHAR,
    labels VARCHAR NOT NULL,
    path VARCHAR NOT NULL,
    loader VARCHAR NOT NULL,
    sequence BIGINT NOT NULL
);

-- The rows of computed_results_v1.
CREATE TABLE stored_results (
    run_id BIGINT NOT NULL,
    series_id BIGINT NOT NULL,
    n BIGINT NOT NULL,
    value DOUBLE NOT NULL,
    mean DOUBLE,
    min DOUBLE,
    max DOUBLE,
    stddev DOUBLE,
    basis VARCHAR NOT NULL
);

-- The installed views and macros.
CREATE TABLE stored_definitions (
    name VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    origin VARCHAR NOT NULL,
    sql VARCHAR NOT NULL,
    installed_at TIMESTAMP NOT NULL
);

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
    span BIGINT NOT NULL,          -- 0 for a step. A drift is noted at its end, and began so many positions back.
    after DOUBLE NOT NULL,         -- The new level, in the base unit.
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

-- What was taken back, so that loading an export does not restore it. Each row outweighs what was decided up to its
-- time, and has a decision_id or a baseline. Key: decision_id, baseline, run_id.
CREATE TABLE stored_withdrawals (
    decision_id BIGINT,            -- An acknowledgement or a mute.
    baseline VARCHAR,
    run_id BIGINT,                 -- A run that the baseline was moved away from. NULL if the baseline was removed.
    withdrawn_at TIMESTAMP NOT NULL
);

-- The exact two-sided p of the Mann-Whitney statistic without ties, for 4 to 20 values a side.
-- It is the same in every warehouse, and a table only because deriving it takes longer than most comparisons.
-- Key: fewer, more, u.
CREATE TABLE stored_exact_p AS
-- How many orderings give each u. These are the coefficients of a Gaussian binomial, so one more value on the
-- smaller side multiplies them by 1 - q^(fewer + more), a difference, and divides by 1 - q^fewer, a running sum.
WITH RECURSIVE counted (fewer, more, u, orderings) AS (
    SELECT 0, more, u, CAST(u = 0 AS BIGINT) FROM range(4, 21) AS sizes (more), range(401) AS statistics (u)
    UNION ALL
    SELECT fewer, more, u, CAST(sum(difference) OVER (PARTITION BY more, u % fewer ORDER BY u) AS BIGINT)
    FROM (
        SELECT
            fewer + 1 AS fewer, more, u,
            orderings - lag(orderings, counted.fewer + 1 + more, 0) OVER (PARTITION BY more ORDER BY u) AS difference
        FROM counted
        WHERE counted.fewer < more
    )
)
SELECT
    CAST(fewer AS BIGINT) AS fewer,  -- Values on the smaller side.
    more,                            -- Values on the other.
    u,                               -- The smaller of the two sides' statistics.
    least(1, 2 * sum(orderings) OVER (sizes ORDER BY u) / sum(orderings) OVER sizes) AS p_value
FROM counted
WHERE fewer >= 4
WINDOW sizes AS (PARTITION BY fewer, more)
QUALIFY 2 * u <= fewer * more
ORDER BY fewer, more, u;
