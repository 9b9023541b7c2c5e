-- The 15 speedups furthest from 1, those that count as a change first; then in order from worst to best.
FROM (
    SELECT benchmark, params, metric, machine, series_id, run_id, verdict, speedup, speed_factor_v1(speedup) AS factor
    FROM compare_rows
    JOIN runs_v1 USING (run_id)
    WHERE speedup > 0 AND factor > 1
    ORDER BY verdict = 'unchanged', abs(ln(speedup)) DESC, series_id, run_id
    LIMIT 15
)
ORDER BY speedup, series_id, run_id
