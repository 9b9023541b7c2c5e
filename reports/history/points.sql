-- The points to draw. A long history is cut into 75 stretches, and keeps the lowest and highest point of each,
-- its ends, and both sides of each level change.
SELECT v.series_id, v.track, v.point, v.value, t.run_id, t.commit_sha, t.started_at, t.ordered_at
FROM history_values AS v
JOIN history_charted AS h USING (series_id, track)
JOIN timeline_v1 AS t ON t.sequence = v.sequence
WINDOW stretch AS (PARTITION BY series_id, track, (v.point - 1) * 75 // h.points ORDER BY v.value, v.point)
QUALIFY h.points <= 150
    OR v.point IN (1, h.points)
    OR row_number() OVER stretch IN (1, count(*) OVER (stretch ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING))
    OR EXISTS (FROM history_steps AS s WHERE s.series_id = v.series_id AND s.track = v.track AND s.point - v.point IN (0, 1))
ORDER BY v.series_id, v.track, v.point
