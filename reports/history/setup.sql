-- The history views are read once here, because each scans every result.
-- A temporary table hides the view of its name, also from other views. So the steps that several share run once.
CREATE TEMP TABLE IF NOT EXISTS timeline_v1 AS FROM timeline_v1;
CREATE TEMP TABLE IF NOT EXISTS history_points_v1 AS FROM history_points_v1;
CREATE TEMP TABLE IF NOT EXISTS history_smoothed_v1 AS FROM history_smoothed_v1;
CREATE TEMP TABLE IF NOT EXISTS level_steps_v1 AS FROM level_steps_v1;

CREATE OR REPLACE TEMP TABLE history_series AS SELECT DISTINCT series_id FROM selected_results;

CREATE OR REPLACE TEMP TABLE history_tracks AS SELECT DISTINCT track, branch, machine FROM timeline_v1;

CREATE OR REPLACE TEMP VIEW history_values AS
SELECT series_id, track, point, position, sequence, value
FROM history_smoothed_v1
WHERE series_id IN (FROM history_series);

CREATE OR REPLACE TEMP TABLE history_ends AS
SELECT series_id, track, count(*) AS points, arg_max(value, point) AS newest, arg_max(sequence, point) AS sequence
FROM history_values
GROUP BY series_id, track;

CREATE OR REPLACE TEMP TABLE history_steps AS
SELECT c.*, t.track
FROM change_points_v1 AS c
JOIN history_tracks AS t ON t.branch IS NOT DISTINCT FROM c.branch AND t.machine IS NOT DISTINCT FROM c.machine
WHERE series_id IN (FROM history_series);

CREATE OR REPLACE TEMP TABLE history_drifts AS
SELECT d.*, t.track, d.status = 'open' AND d.is_ongoing AS is_open
FROM drift_v1 AS d
JOIN history_tracks AS t ON t.branch IS NOT DISTINCT FROM d.branch AND t.machine IS NOT DISTINCT FROM d.machine
WHERE series_id IN (FROM history_series);

CREATE OR REPLACE TEMP TABLE history_stale AS
SELECT s.*, t.track
FROM stale_series_v1 AS s
JOIN history_tracks AS t ON t.branch IS NOT DISTINCT FROM s.branch AND t.machine IS NOT DISTINCT FROM s.machine
WHERE series_id IN (FROM history_series);

-- Each history with the most pressing thing about it. Its rank decides what is drawn when not all can be.
CREATE OR REPLACE TEMP TABLE history_list AS
WITH findings AS (
    SELECT series_id, track, 'step' AS finding, verdict, change_pct, started_at AS found_at,
        status = 'open' AND NOT is_reverted AS is_open
    FROM history_steps
    UNION ALL
    SELECT series_id, track, 'drift', verdict, change_pct, started_at, is_open FROM history_drifts
    UNION ALL
    SELECT series_id, track, 'stale', NULL, NULL, last_seen_at, NOT is_muted FROM history_stale
),
pressing AS (
    SELECT *, CASE
        WHEN NOT is_open THEN 5
        WHEN verdict = 'regressed' THEN CASE finding WHEN 'step' THEN 1 ELSE 2 END
        WHEN finding = 'stale' THEN 3
        ELSE 4
    END AS urgency
    FROM findings
    QUALIFY row_number() OVER (PARTITION BY series_id, track ORDER BY urgency, found_at DESC, finding, change_pct) = 1
)
SELECT
    h.*, r.started_at, t.branch, t.machine, e.benchmark, e.params, e.metric, e.unit, e.better,
    p.finding, p.verdict, p.change_pct, p.is_open, count(*) OVER (PARTITION BY series_id) AS histories,
    row_number() OVER (
        ORDER BY p.urgency, p.found_at DESC, abs(p.change_pct) DESC NULLS FIRST, h.points DESC,
            e.benchmark, e.params, e.metric, series_id, track
    ) AS rank
FROM history_ends AS h
JOIN runs_v1 AS r USING (sequence)
JOIN history_tracks AS t USING (track)
JOIN series_v1 AS e USING (series_id)
LEFT JOIN pressing AS p USING (series_id, track);

CREATE OR REPLACE TEMP TABLE history_charted AS FROM history_list WHERE points > 1 ORDER BY rank LIMIT 200;
