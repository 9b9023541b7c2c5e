-- IREE and SHARK latencies against the framework's. A ratio above 1 means that the first named is faster.
-- A case that the snapshot lacks falls back to the framework row of its own run, and says so.
-- grain: run_id, device, model, dialect, data_type, shape_type, batch_size
WITH sides AS (
    SELECT p.run_id, p.started_at, p.base_run_id, c.role, c.device, c.case_key, c.model, c.dialect, c.data_type,
        c.shape_type, c.batch_size, c.compiled_ms, c.framework, c.framework_ms
    FROM shark_pairings_v1 AS p
    JOIN shark_cases_v1 AS c ON c.device = p.device
        AND (c.role = 'iree' AND c.run_id = p.iree_run_id OR c.role = 'shark' AND c.run_id = p.shark_run_id)
),
cases AS (
    SELECT
        run_id, started_at, base_run_id, device, case_key, model, dialect, data_type, shape_type, batch_size,
        max(CASE WHEN role = 'iree' THEN compiled_ms END) AS iree_ms,
        max(CASE WHEN role = 'shark' THEN compiled_ms END) AS shark_ms,
        coalesce(max(CASE WHEN role = 'iree' THEN framework END), max(framework)) AS framework,
        coalesce(max(CASE WHEN role = 'iree' THEN framework_ms END), max(framework_ms)) AS framework_ms
    FROM sides
    GROUP BY run_id, started_at, base_run_id, device, case_key, model, dialect, data_type, shape_type, batch_size
),
with_baseline AS (
    SELECT
        c.*,
        coalesce(b.framework, c.framework) AS baseline_engine,
        CASE WHEN b.framework_ms > 0 THEN 'snapshot' WHEN c.framework_ms > 0 THEN 'same_run' END AS baseline_source,
        coalesce(b.framework_ms, c.framework_ms) AS baseline_ms
    FROM cases AS c
    LEFT JOIN shark_cases_v1 AS b
        ON b.run_id = c.base_run_id AND b.role = 'baseline' AND b.device = c.device AND b.case_key = c.case_key
),
ratios AS (
    SELECT
        *,
        baseline_ms / nullif(iree_ms, 0) AS iree_vs_baseline,
        baseline_ms / nullif(shark_ms, 0) AS shark_vs_baseline,
        shark_ms / nullif(iree_ms, 0) AS iree_vs_shark
    FROM with_baseline
)
SELECT
    run_id,             -- The IREE run, or the SHARK run if it has no partner: see shark_pairings.
    started_at,         -- Start of that run, in UTC.
    model,              -- Model name.
    dialect,            -- MLIR dialect that it was imported through.
    data_type,          -- Type of the first input.
    device,             -- cpu, cuda or vulkan.
    shape_type,         -- static or dynamic.
    batch_size,         -- Inputs an iteration.
    baseline_engine,    -- Framework that gave the baseline.
    baseline_source,    -- snapshot, or same_run where the snapshot lacks the case.
    baseline_ms,        -- Framework latency.
    iree_ms,            -- Latency under IREE.
    shark_ms,           -- Latency under the SHARK runtime.
    iree_vs_baseline,   -- baseline_ms / iree_ms.
    shark_vs_baseline,  -- baseline_ms / shark_ms.
    iree_vs_shark,      -- shark_ms / iree_ms.
    speed_class_v1(iree_vs_baseline) AS iree_vs_baseline_class,    -- Its class: see speed_classes.
    speed_class_v1(shark_vs_baseline) AS shark_vs_baseline_class,  -- Its class.
    speed_class_v1(iree_vs_shark) AS iree_vs_shark_class           -- Its class.
FROM ratios
