-- Hardware, versions and other labels that changed at the same point as a series, and so may be the cause.
-- A label that is new in most runs, such as a build number, explains nothing and is left out.
-- grain: run_id, previous_run_id, label
WITH entries AS (
    SELECT run_id, unnest(map_entries(CAST(CAST(labels AS JSON) AS MAP(VARCHAR, VARCHAR)))) AS entry
    FROM runs_v1
),
pairs AS (SELECT e.run_id, e.entry.key AS label, e.entry.value AS value FROM entries AS e),
steady AS (SELECT label FROM pairs GROUP BY label HAVING 2 * count(DISTINCT value) <= count(*))
SELECT
    c.run_id,             -- First run on the new level: see change_points.
    c.previous_run_id,    -- Run of the point before it.
    a.label,              -- The label's key.
    b.value AS before,    -- Its value in the earlier run.
    a.value AS after      -- Its value in the later run.
FROM (SELECT DISTINCT run_id, previous_run_id FROM change_points_v1) AS c
JOIN pairs AS a ON a.run_id = c.run_id
JOIN pairs AS b ON b.run_id = c.previous_run_id AND b.label = a.label
JOIN steady AS s ON s.label = a.label
WHERE a.value <> b.value
