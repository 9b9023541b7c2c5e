-- Phase times of the selected benchmarks, in the order of a step.
SELECT p.*, b.max_concurrency, b.sweep
FROM fastdeploy_phases_v1 AS p
JOIN fastdeploy_selected AS b USING (run_id, execution_id)
ORDER BY
    b.position,
    list_position(['prefill', 'decode'], p.stage),
    list_position(
        ['prepare_inputs', 'model', 'post_processing', 'rebuild_padding', 'compute_logits', 'sampler',
         'post_process_hpu', 'step_paddle'],
        p.phase
    )
