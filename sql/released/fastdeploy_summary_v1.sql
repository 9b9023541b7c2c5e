-- Each FastDeploy benchmark with the client's means and the profile's mean phase times, over all stages.
-- A failed benchmark keeps its row and has no client figures. fastdeploy_phases separates prefill from decode.
-- grain: run_id, execution_id
WITH executions AS (
    SELECT
        run_id,
        execution_id,
        min(CASE WHEN counted THEN reading_id END) AS reading_id,
        coalesce(min(CASE WHEN loader = 'serving-console' THEN path END), min(path)) AS path
    FROM stored_run_readings
    WHERE loader IN ('serving-console', 'serving-json')
    GROUP BY run_id, execution_id
),
failures AS (
    SELECT reading_id, min(benchmark) AS benchmark, min(params) AS params, min(message) AS message
    FROM stored_problems
    WHERE kind = 'failed'
    GROUP BY reading_id
),
clients AS (
    SELECT
        x.run_id, x.execution_id, x.reading_id, x.path, p.message AS failure,
        coalesce(e.benchmark, p.benchmark) AS model, coalesce(e.params, p.params) AS params,
        f.series_id, f.decode_speed_mean, f.ttft_mean_ms, f.server_ttft_mean_ms, f.tpot_mean_ms, f.itl_mean_ms,
        f.server_itl_mean_ms, f.e2el_mean_ms, f.server_e2el_mean_ms, f.input_length_mean, f.output_length_mean,
        f.request_throughput, f.output_throughput, f.total_throughput
    FROM executions AS x
    LEFT JOIN llm_figures_v1 AS f ON f.run_id = x.run_id AND f.reading_id = x.reading_id
    LEFT JOIN stored_series AS e ON e.series_id = f.series_id
    LEFT JOIN failures AS p ON p.reading_id = x.reading_id
),
phases AS (
    SELECT
        run_id, execution_id, phase, count(*) AS steps, sum(time_ms) AS total_ms, min_by(time_ms, position) AS first_ms
    FROM fastdeploy_steps_v1
    WHERE phase IN ('prepare_inputs', 'model', 'post_processing', 'step_paddle')
    GROUP BY run_id, execution_id, phase
),
profiles AS (
    SELECT
        run_id,
        execution_id,
        max(CASE WHEN phase = 'prepare_inputs' THEN total_ms / steps END) AS prepare_inputs_ms,
        max(CASE WHEN phase = 'model' THEN first_ms END) AS model_first_ms,
        max(CASE WHEN phase = 'model' THEN (total_ms - first_ms) / nullif(steps - 1, 0) END) AS model_rest_ms,
        max(CASE WHEN phase = 'post_processing' THEN total_ms / steps END) AS post_processing_ms,
        max(CASE WHEN phase = 'step_paddle' THEN total_ms / steps END) AS step_paddle_ms
    FROM phases
    GROUP BY run_id, execution_id
)
SELECT
    c.run_id,             -- Run that measured it.
    c.execution_id,       -- This benchmark within the run; a --run name can join several.
    series_id,            -- The series of its output throughput; NULL if it failed.
    c.path,               -- The client log, else the JSON file.
    r.started_at,         -- Start of the run, in UTC.
    r.machine,            -- The run's machine label.
    failure,              -- Why it has no figures, if it failed.
    model,                -- Model.
    coalesce(params ->> 'dataset', r.labels ->> 'dataset') AS dataset,  -- random, sharegpt or another, if known.
    CASE WHEN (params ->> 'dataset') = 'random' THEN TRY_CAST(params ->> 'input_len' AS BIGINT) END
        AS input_len,     -- Tokens of a random prompt.
    CASE WHEN (params ->> 'dataset') = 'random' THEN TRY_CAST(params ->> 'output_len' AS BIGINT) END
        AS output_len,    -- Tokens asked for in reply to it.
    nullif(llm_setup_v1(params, NULL, CAST(NULL AS VARCHAR), NULL), '')
        AS server_setup,  -- Settings other than workload and load, such as tp=4.
    TRY_CAST(params ->> 'max_concurrency' AS BIGINT) AS max_concurrency,  -- The "batchsize" of the file's name.
    TRY_CAST(params ->> 'num_prompts' AS BIGINT) AS num_prompts,          -- Requests sent.
    params,               -- All settings, as JSON.
    decode_speed_mean,    -- Mean tokens a second of one request.
    ttft_mean_ms,         -- Mean time to first token.
    server_ttft_mean_ms,  -- The same by the server's clock.
    tpot_mean_ms,         -- Mean time per output token after the first.
    itl_mean_ms,          -- Mean time between replies.
    server_itl_mean_ms,   -- The same by the server's clock.
    e2el_mean_ms,         -- Mean time of a whole request.
    server_e2el_mean_ms,  -- The same by the server's clock.
    input_length_mean,    -- Mean prompt tokens, as the server counts them.
    output_length_mean,   -- Mean generated tokens.
    request_throughput,   -- Requests a second.
    output_throughput,    -- Generated tokens a second.
    total_throughput,     -- Prompt and generated tokens a second.
    prepare_inputs_ms,    -- Mean time to prepare a step's inputs.
    model_first_ms,       -- Model time of the first step.
    model_rest_ms,        -- Mean model time of the other steps.
    post_processing_ms,   -- Mean post-processing time.
    step_paddle_ms        -- Mean StepPaddle time.
FROM clients AS c
JOIN stored_runs AS r ON r.run_id = c.run_id
LEFT JOIN profiles AS p ON p.run_id = c.run_id AND p.execution_id = c.execution_id
WHERE (params ->> 'tool') = 'fastdeploy'
