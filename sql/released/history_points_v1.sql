-- The points of each history, with short keys for the views that scan them all. For labelled rows, see history.
-- grain: series_id, track, position
SELECT
    r.series_id,                 -- The series.
    t.track,                     -- Its branch and machine: see timeline.
    t.position,                  -- Place on the branch: see timeline.
    min(t.sequence) AS sequence, -- The first run that measured the series there: see timeline.
    count(*) AS runs,            -- Runs that measured it there.
    median(r.value) AS value     -- Median of their results.
FROM stored_results AS r
JOIN timeline_v1 AS t ON t.run_id = r.run_id
GROUP BY r.series_id, t.track, t.position
