-- The selected results that regressed against their baseline, unless their series is muted.
SELECT c.*, r.run, r.started_at, t.branch, t.machine, count(*) OVER () AS total
FROM compare_rows AS c
JOIN timeline_v1 AS t USING (run_id)
JOIN runs_v1 AS r USING (run_id)
ANTI JOIN muted_histories_v1 AS m ON m.series_id = c.series_id AND m.track = t.track
WHERE c.verdict = 'regressed'
ORDER BY r.sequence DESC, abs(c.change_pct) DESC NULLS FIRST, c.series_id
LIMIT 5
