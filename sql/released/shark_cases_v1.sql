-- Each case of each SHARK file that has a role: the compiled and the framework latency. Reruns give their median.
-- A case that ran without giving a latency keeps its row. Layouts without a batch size ran batches of 1.
-- grain: run_id, role, device, case_key
WITH attempts AS (
    SELECT run_id, path, benchmark, params, raw_value AS ms FROM samples_v1 WHERE loader = 'shark' AND metric = 'latency'
    UNION ALL
    SELECT p.run_id, p.path, p.benchmark, p.params, NULL AS ms
    FROM problems_v1 AS p
    JOIN run_files_v1 AS f ON f.run_id = p.run_id AND f.file_id = p.file_id AND f.loader = 'shark'
),
described AS (
    SELECT
        run_id,
        path,
        benchmark AS model,
        params ->> 'role' AS role,
        params ->> 'device' AS device,
        params ->> 'dialect' AS dialect,
        params ->> 'data_type' AS data_type,
        params ->> 'shape_type' AS shape_type,
        coalesce(TRY_CAST(params ->> 'batch_size' AS BIGINT), 1) AS batch_size,
        params ->> 'engine' AS engine,
        (params ->> 'engine') NOT IN ('shark_python', 'shark_iree_c', 'onnxruntime') AS is_framework,
        ms
    FROM attempts
)
SELECT
    run_id,       -- Run that measured it.
    role,         -- iree, shark or baseline.
    device,       -- cpu, cuda or vulkan.
    concat_ws('|', model, coalesce(dialect, ''), coalesce(data_type, ''), coalesce(shape_type, ''), batch_size)
        AS case_key,  -- The next five columns as one text, to join on.
    model,        -- Model name.
    dialect,      -- MLIR dialect that it was imported through.
    data_type,    -- Type of the first input.
    shape_type,   -- static or dynamic.
    batch_size,   -- Inputs an iteration.
    median(CASE WHEN engine = 'shark_iree_c' THEN ms END) AS compiled_ms,      -- Latency of the compiled module.
    median(CASE WHEN is_framework THEN ms END) AS framework_ms,                -- Latency in PyTorch or TensorFlow.
    min(CASE WHEN is_framework AND ms > 0 THEN engine END) AS framework,       -- Which of those it was.
    min(path) AS path                                                          -- File that it is in.
FROM described
WHERE role IS NOT NULL
GROUP BY run_id, role, device, model, dialect, data_type, shape_type, batch_size
