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
        coalesce(stated ->> 'input_len', params ->> 'input_len') AS input_len,
        coalesce(stated ->> 'output_len', params ->> 'output_len') AS output_len
    FROM described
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
    input_len,            -- Tokens of a prompt, as text: ~4096 is a rounded mean.
    output_len,           -- Tokens of a reply, likewise.
    llm_setup_v1(params, dataset, input_len, output_len) AS setup,  -- Workload and server settings, without the load.
    TRY_CAST(params ->> 'max_concurrency' AS BIGINT) AS max_concurrency,  -- Limit on open requests; NULL for none.
    TRY_CAST(params ->> 'request_rate' AS DOUBLE) AS request_rate,        -- Requests sent a second; NULL for no limit.
    TRY_CAST(params ->> 'num_prompts' AS BIGINT) AS num_prompts,          -- Requests sent, if known.
    params,               -- All settings, as JSON.
    row_number() OVER (PARTITION BY model, params, machine ORDER BY sequence DESC, reading_id) = 1
        AS is_newest,     -- Whether no later result has this model, these settings and this machine.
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
