-- Which IREE, SHARK and baseline runs are compared with each other, for each device.
-- IREE and SHARK pair within a named run, else within a folder when each is the other's nearest in time. The
-- baseline is the snapshot pinned last, else the newest that is not newer than the run and not from another machine.
-- grain: run_id, device
WITH sides AS (
    SELECT
        c.run_id,
        c.role,
        c.device,
        r.started_at,
        r.sequence,
        r.machine,
        r.is_named,
        min(c.path) AS path,
        regexp_replace(min(c.path), '[^/]*$', '') AS folder
    FROM shark_cases_v1 AS c
    JOIN runs_v1 AS r ON r.run_id = c.run_id
    GROUP BY c.run_id, c.role, c.device, r.started_at, r.sequence, r.machine, r.is_named
),
candidates AS (
    SELECT
        i.run_id AS iree_id,
        s.run_id AS shark_id,
        i.device,
        CASE WHEN i.run_id = s.run_id THEN -1 ELSE abs(epoch_ms(i.started_at) - epoch_ms(s.started_at)) END AS gap,
        abs(i.sequence - s.sequence) AS runs_apart
    FROM sides AS i
    JOIN sides AS s ON s.device = i.device AND s.role = 'shark'
        AND (s.run_id = i.run_id OR s.folder = i.folder AND s.machine IS NOT DISTINCT FROM i.machine)
    WHERE i.role = 'iree'
),
pairs AS (
    SELECT iree_id, shark_id, device
    FROM candidates
    QUALIFY row_number() OVER (PARTITION BY iree_id, device ORDER BY gap, runs_apart, shark_id) = 1
        AND row_number() OVER (PARTITION BY shark_id, device ORDER BY gap, runs_apart, iree_id) = 1
),
compared AS (
    SELECT
        coalesce(i.run_id, s.run_id) AS run_id,
        coalesce(i.device, s.device) AS device,
        coalesce(i.started_at, s.started_at) AS started_at,
        coalesce(i.machine, s.machine) AS machine,
        i.run_id AS iree_run_id,
        i.path AS iree_path,
        s.run_id AS shark_run_id,
        s.path AS shark_path
    FROM (SELECT * FROM sides WHERE role = 'iree') AS i
    LEFT JOIN pairs AS p ON p.iree_id = i.run_id AND p.device = i.device
    FULL JOIN (SELECT * FROM sides WHERE role = 'shark') AS s ON s.run_id = p.shark_id AND s.device = p.device
),
snapshots AS (
    SELECT b.run_id, b.device, b.started_at, b.sequence, b.machine, b.path, max(pin.pinned_at) AS pinned_at
    FROM sides AS b
    LEFT JOIN stored_baselines AS pin ON pin.run_id = b.run_id
    WHERE b.role = 'baseline'
    GROUP BY b.run_id, b.device, b.started_at, b.sequence, b.machine, b.path
)
SELECT
    c.run_id,                     -- The IREE run, or the SHARK run if it has no partner.
    c.device,                     -- cpu, cuda or vulkan.
    c.started_at,                 -- Start of that run, in UTC.
    c.iree_run_id,                -- Run of the IREE file.
    c.iree_path,                  -- The IREE file.
    c.shark_run_id,               -- Run of the SHARK file.
    c.shark_path,                 -- The SHARK file.
    b.run_id AS base_run_id,      -- Run of the baseline snapshot.
    b.path AS baseline_path       -- The baseline snapshot.
FROM compared AS c
LEFT JOIN snapshots AS b ON b.device = c.device
    AND coalesce(b.machine = c.machine, true)
    AND (b.pinned_at IS NOT NULL OR b.started_at <= c.started_at)
QUALIFY row_number() OVER (PARTITION BY c.run_id, c.device ORDER BY b.pinned_at DESC NULLS LAST, b.sequence DESC) = 1
