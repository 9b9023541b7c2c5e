-- Each successful serving result from vLLM, SGLang, FastDeploy, aiperf or genai-perf, under one vocabulary.
-- grain: run_id, reading_id
WITH described AS (
    SELECT
        f.*, r.run, r.started_at, r.machine, r.sequence, e.benchmark AS model, e.params,
        -- A console's arguments are labels where the JSON lacks them. A named run pools its files' labels.
        CASE WHEN r.is_named THEN '{}' ELSE r.labels END AS stated
    FROM llm_figures_v1 AS f
    JOIN stored_runs AS r ON r.run_id = f.run_id
    JOIN stored_series AS e ON e.series_id = f.series_id
),
workloads AS (
    SELECT
        *,
        coalesce(params ->> 'dataset', stated ->> 'dataset') AS dataset,
        coalesce(stated ->> 'input_len', params ->> 'input_len') AS input_text,
        coalesce(stated ->> 'output_len', params ->> 'output_len') AS output_text,
        row_number() OVER (PARTITION BY model, params, machine ORDER BY sequence DESC, reading_id) = 1 AS is_last
    FROM described
),
-- A failure has no token totals, so it may lack the lengths. Then it is known to be this workload's only if there
-- are as many failures as workloads.
candidates AS (
    SELECT
        reading_id, model, machine, sequence, input_text, output_text, llm_settings_v1(params) AS settings,
        count(*) OVER (PARTITION BY model, machine, llm_settings_v1(params)) AS alike
    FROM workloads
    WHERE is_last
),
failures AS (
    SELECT
        r.run_id, r.machine, r.sequence, p.benchmark AS model, llm_settings_v1(p.params) AS settings,
        p.params ->> 'input_len' AS input_len, p.params ->> 'output_len' AS output_len
    FROM stored_problems AS p
    JOIN stored_run_readings AS x ON x.reading_id = p.reading_id
    JOIN stored_runs AS r ON r.run_id = x.run_id
    WHERE p.kind = 'failed' AND x.counted AND x.loader IN ('serving-console', 'serving-json', 'aiperf')
),
failed_since AS (
    SELECT c.reading_id AS outdated_id, max_by(f.run_id, f.sequence) AS failed_run_id
    FROM candidates AS c
    JOIN failures AS f ON f.model = c.model AND f.settings = c.settings AND f.machine IS NOT DISTINCT FROM c.machine
    WHERE f.sequence > c.sequence
        AND coalesce(f.input_len = c.input_text, true) AND coalesce(f.output_len = c.output_text, true)
    GROUP BY c.reading_id, c.alike
    HAVING count(f.input_len) > 0 OR count(*) >= c.alike
),
with_losses AS (
    SELECT DISTINCT reading_id AS partial_id FROM stored_problems WHERE kind = 'failed_requests'
)
SELECT
    run_id,               -- Run that measured it.
    reading_id,           -- The block or JSON object that it came from: see samples.
    series_id,            -- The series of its output throughput.
    run,                  -- Name of the run.
    started_at,           -- Start of the run, in UTC.
    machine,              -- The run's machine label.
    params ->> 'tool' AS tool,  -- vllm, sglang, fastdeploy, aiperf or genai-perf: the client that measured.
    model,                -- Model; the tool's name if the file has none.
    dataset,              -- Source of the prompts, if known.
    TRY_CAST(replace(input_text, '~', '') AS BIGINT) AS input_len,  -- Tokens of a prompt, or their rounded mean.
    TRY_CAST(output_text AS BIGINT) AS output_len,  -- Tokens asked for in reply, or a round length that covers the mean.
    llm_setup_v1(params, dataset, input_text, CASE WHEN NOT coalesce(
        dataset NOT LIKE 'random%' AND input_text LIKE '~%'
        AND total_output_tokens <> completed_requests * TRY_CAST(output_text AS BIGINT), false
    ) THEN output_text END) AS setup,  -- Workload and server settings, without the load.
    TRY_CAST(params ->> 'max_concurrency' AS BIGINT) AS max_concurrency,  -- Limit on open requests; NULL for none.
    TRY_CAST(params ->> 'request_rate' AS DOUBLE) AS request_rate,        -- Requests sent a second; NULL for no limit.
    TRY_CAST(params ->> 'num_prompts' AS BIGINT) AS num_prompts,          -- Requests sent, if known.
    params,               -- All settings, as JSON.
    is_last AND failed_run_id IS NULL
        AS is_newest,     -- Whether no later result or failure has this model, these settings and this machine.
    failed_run_id,        -- The run in which these settings have since failed outright, if this is their last result.
    partial_id IS NULL AND coalesce(failed_requests, 0) = 0
        AS is_complete,   -- Whether every request succeeded. If not, the figures flatter it and it is never recommended.
    completed_requests,   -- Requests that succeeded.
    failed_requests,      -- Requests that failed, if the tool says.
    duration_s,           -- Length of the benchmark.
    request_throughput,   -- Requests a second.
    request_goodput,      -- Requests a second that met the tool's --goodput limits.
    output_throughput,    -- Generated tokens a second.
    total_throughput,     -- Prompt and generated tokens a second.
    total_input_tokens,   -- Prompt tokens.
    total_output_tokens,  -- Generated tokens.
    ttft_mean_ms,         -- Mean time to first token.
    ttft_median_ms,       -- Its median.
    ttft_p99_ms,          -- Its 99th percentile.
    tpot_mean_ms,         -- Mean time per output token after the first.
    tpot_median_ms,       -- Its median.
    tpot_p99_ms,          -- Its 99th percentile.
    itl_mean_ms,          -- Mean time between replies.
    itl_median_ms,        -- Its median.
    itl_p99_ms,           -- Its 99th percentile.
    e2el_mean_ms,         -- Mean time of a whole request.
    e2el_median_ms,       -- Its median.
    e2el_p99_ms,          -- Its 99th percentile.
    server_ttft_mean_ms,  -- Mean TTFT by FastDeploy's server.
    server_itl_mean_ms,   -- Mean ITL by FastDeploy's server.
    server_e2el_mean_ms,  -- Mean E2EL by FastDeploy's server.
    decode_speed_mean,    -- Mean tokens a second of one request.
    input_length_mean,    -- Mean prompt tokens, if the tool says.
    output_length_mean    -- Mean generated tokens, if the tool says.
FROM workloads
LEFT JOIN failed_since ON outdated_id = reading_id
LEFT JOIN with_losses ON partial_id = reading_id
