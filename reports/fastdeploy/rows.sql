-- The columns of FastDeploy's own summary script. Figures from a JSON file are rounded as the console prints them.
-- The machine, which the script lacks, follows only where there are several.
WITH summary AS (
    SELECT
        model AS model_name,
        dataset_name AS dataset,
        coalesce(CAST(input_len AS VARCHAR), '-') AS input_length,
        coalesce(CAST(output_len AS VARCHAR), '-') AS output_length,
        max_concurrency AS batch_size,
        num_prompts,
        TRY_CAST(decode_speed_mean AS DECIMAL(18, 2)) AS "Mean Decode",
        TRY_CAST(ttft_mean_ms AS DECIMAL(18, 2)) AS "Mean TTFT (ms)",
        TRY_CAST(server_ttft_mean_ms AS DECIMAL(18, 2)) AS "Mean S_TTFT (ms)",
        TRY_CAST(tpot_mean_ms AS DECIMAL(18, 2)) AS "Mean TPOT (ms)",
        TRY_CAST(itl_mean_ms AS DECIMAL(18, 2)) AS "Mean ITL (ms)",
        TRY_CAST(server_itl_mean_ms AS DECIMAL(18, 2)) AS "Mean S_ITL (ms)",
        TRY_CAST(e2el_mean_ms AS DECIMAL(18, 2)) AS "Mean E2EL (ms)",
        TRY_CAST(server_e2el_mean_ms AS DECIMAL(18, 2)) AS "Mean S_E2EL (ms)",
        TRY_CAST(input_length_mean AS DECIMAL(18, 2)) AS "Mean Input Length",
        TRY_CAST(output_length_mean AS DECIMAL(18, 2)) AS "Mean Output Length",
        TRY_CAST(request_throughput AS DECIMAL(18, 3)) AS "Request throughput (req/s)",
        TRY_CAST(output_throughput AS DECIMAL(18, 2)) AS "Output token throughput (tok/s)",
        TRY_CAST(total_throughput AS DECIMAL(18, 2)) AS "Total Token throughput (tok/s)",
        prepare_inputs_ms AS prepare_input_average,
        model_first_ms AS model_execute_first,
        model_rest_ms AS model_execute_average,
        post_processing_ms AS postprocessing_execute_average,
        step_paddle_ms AS steppaddle_execute_average,
        machine
    FROM fastdeploy_selected
    ORDER BY position
)
SELECT COLUMNS(lambda name: name <> 'machine' OR getvariable('fastdeploy_machines') > 1) FROM summary
