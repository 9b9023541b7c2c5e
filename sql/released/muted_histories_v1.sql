-- The histories that a mute of `bench ack --until` covers at this moment. Of several mutes the longest counts.
-- grain: series_id, track
SELECT
    e.series_id,   -- The series.
    t.track,       -- Its branch and machine: see timeline.
    m.expires_at,  -- When the mute ends, in UTC.
    m.reason       -- Why it is muted.
FROM stored_mutes AS m
JOIN series_v1 AS e ON e.benchmark LIKE m.benchmark_like ESCAPE '!' AND e.metric LIKE m.metric_like ESCAPE '!'
JOIN (SELECT DISTINCT track, branch, machine FROM timeline_v1) AS t
    ON (m.branch IS NULL OR m.branch = t.branch) AND (m.machine IS NULL OR m.machine = t.machine)
WHERE epoch(m.expires_at) > epoch(current_timestamp)
QUALIFY row_number() OVER (PARTITION BY e.series_id, t.track ORDER BY m.expires_at DESC, m.decision_id) = 1
