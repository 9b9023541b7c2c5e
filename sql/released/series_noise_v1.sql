-- How much a series varies from run to run, over its newest 50 runs. Steps and lone spikes do not count.
-- Runs of one commit count one by one here, so repeating a commit is a way to measure the noise.
-- grain: series_id, branch, machine
WITH neighbours AS (
    SELECT
        r.series_id,
        t.track,
        t.position,
        r.value,
        row_number() OVER newest_first AS age,
        lead(r.value, 1) OVER newest_first AS back_1,
        lead(r.value, 2) OVER newest_first AS back_2,
        lead(r.value, 3) OVER newest_first AS back_3
    FROM stored_results AS r
    JOIN timeline_v1 AS t ON t.run_id = r.run_id
    WINDOW newest_first AS (PARTITION BY r.series_id, t.track ORDER BY t.position DESC, t.sequence DESC)
),
-- Each estimate is relative to its own level, which may have moved. Among zeros there is no noise.
estimates AS (
    SELECT
        series_id,
        track,
        count(DISTINCT position) AS points,
        count(*) AS runs,
        CASE WHEN count(*) >= 6 THEN 100 * avg(CASE WHEN age <= 47 THEN
            jitter_v1(back_3, back_2, back_1, value)
            / coalesce(nullif(abs(value) / 4 + abs(back_1) / 4 + abs(back_2) / 4 + abs(back_3) / 4, 0), 1)
        END) END AS noise_pct
    FROM neighbours
    WHERE age <= 50
    GROUP BY series_id, track
)
SELECT
    n.series_id,                                      -- The series.
    t.branch,                                         -- Branch of its history.
    t.machine,                                        -- Machine label of its history.
    e.benchmark,                                      -- Name of the benchmark or model.
    e.params,                                         -- Settings, as a JSON object of text values.
    e.metric,                                         -- What was measured.
    n.runs,                                           -- Runs that the estimate rests on, up to 50.
    n.points,                                         -- Points of the history that those runs make.
    n.noise_pct,                                      -- Standard deviation as a percentage; NULL below 6 runs.
    runs_needed_v1(n.noise_pct, 1) AS runs_for_1_pct, -- Runs on each side that it takes to see a change of 1%.
    runs_needed_v1(n.noise_pct, 5) AS runs_for_5_pct  -- The same for 5%. The macro runs_needed takes any size.
FROM estimates AS n
JOIN (SELECT DISTINCT track, branch, machine FROM timeline_v1) AS t ON t.track = n.track
JOIN series_v1 AS e ON e.series_id = n.series_id
