-- Decides which readings tell of one execution. It looks at every reading, never at the order of loading,
-- except where an option given in a later load must not claim what was there before.

CREATE OR REPLACE TEMP TABLE seen AS
SELECT
    r.*,
    xor(r.execution_key, r.occasion) AS occasion_id,
    coalesce(r.started_at, r.modified_at) AS seen_at,
    f.path,
    parse_dirpath(f.path) AS folder,
    f.loaded_at,
    f.forced_at
FROM stored_readings AS r
JOIN stored_files AS f USING (file_id);

CREATE OR REPLACE TEMP TABLE members AS
-- A companion with samples joins one run: the one beside it that was written nearest in time. One with only
-- labels applies to each run with its handle, in the version that was current when that run was loaded.
WITH attached AS (
    SELECT c.reading_id, main.reading_id AS main_id
    FROM seen AS c
    JOIN seen AS main ON main.handle = c.joins AND main.joins IS NULL
    QUALIFY 1 = if(
        c.samples > 0,
        row_number() OVER (
            PARTITION BY c.reading_id
            ORDER BY main.folder <> c.folder, abs(epoch(main.modified_at - c.modified_at)), main.path, main.reading_id
        ),
        row_number() OVER (
            PARTITION BY main.reading_id, c.loader, c.samples > 0
            ORDER BY c.loaded_at > main.loaded_at, abs(epoch(c.loaded_at - main.loaded_at)), c.path
        )
    )
),
standing AS (
    FROM seen WHERE joins IS NULL OR samples > 0 AND reading_id NOT IN (SELECT reading_id FROM attached)
),
occasions AS (
    SELECT execution_key, occasion_id, min(evidence) AS evidence, min(seen_at) AS seen_at, min(loaded_at) AS loaded_at
    FROM standing
    GROUP BY execution_key, occasion_id
),
-- The same numbers with weaker evidence of when they arose are a copy, or the console log of a dated JSON file.
nearest AS (
    SELECT weak.occasion_id, weak.evidence, strong.occasion_id AS target, abs(epoch(weak.seen_at - strong.seen_at)) AS gap
    FROM occasions AS weak
    JOIN (
        FROM occasions QUALIFY evidence = min(evidence) OVER (PARTITION BY execution_key)
    ) AS strong ON strong.execution_key = weak.execution_key AND strong.evidence < weak.evidence
    WHERE strong.evidence < 3 OR strong.loaded_at <= weak.loaded_at
    QUALIFY row_number() OVER (PARTITION BY weak.occasion_id ORDER BY gap, target) = 1
),
-- Two dates, or two commits, stay two executions: only the nearer can be the same as a third.
folded AS (
    FROM nearest QUALIFY row_number() OVER (PARTITION BY target, evidence ORDER BY gap, occasion_id) = 1
),
alike AS (
    SELECT reading_id, coalesce(target, occasion_id) AS alike_id, s.evidence, given_labels ->> 'machine' AS machine
    FROM standing AS s
    LEFT JOIN folded USING (occasion_id)
),
-- Sizes and counts repeat exactly on another machine. Only a time inside the file shows that they are a copy.
machines AS (
    SELECT alike_id, min(machine) AS first_machine FROM alike
    GROUP BY alike_id HAVING min(machine) <> max(machine) AND min(evidence) > 1
),
mains AS (
    SELECT
        reading_id,
        if(first_machine IS NULL, alike_id, xor(alike_id, (md5_number_lower(coalesce(machine, first_machine)) >> 11)::BIGINT))
            AS execution_id
    FROM alike
    LEFT JOIN machines USING (alike_id)
),
parts AS (
    SELECT reading_id, execution_id, true AS is_main FROM mains
    UNION ALL
    SELECT DISTINCT a.reading_id, m.execution_id, false FROM attached AS a JOIN mains AS m ON m.reading_id = a.main_id
)
SELECT
    *,
    row_number() OVER (
        PARTITION BY execution_id, if(is_main, '', loader)
        ORDER BY removed_at IS NOT NULL, precision DESC, samples DESC, path, loaded_at DESC, ordinal, reading_id
    ) AS rank,
    -- Options count from a file's first load and from forced ones, the last first, and not from copies seen later.
    is_main AND (
        forced_at IS NOT NULL OR loaded_at = min(loaded_at) OVER (PARTITION BY execution_id, is_main, loader)
    ) AS sets_options,
    coalesce(-epoch_us(forced_at), 0) AS staleness,
    coalesce(
        max(removed_at) FILTER (is_main) OVER execution
            > coalesce(max(forced_at) FILTER (is_main) OVER execution, '-infinity'),
        false
    ) AS is_removed
FROM parts
JOIN seen USING (reading_id)
WINDOW execution AS (PARTITION BY execution_id);
