-- After runs and results are worked out. Two sides' baselines of one name are joined, as from the shards of a job.
-- A run gives way to a later pin that has one of its series on its machine, or that was made in sight of it.
CREATE OR REPLACE TEMP TABLE merged_baselines AS
WITH placed AS (
    SELECT DISTINCT p.theirs, p.name, r.run_id, p.pinned_at
    FROM pins AS p
    JOIN stored_run_readings AS r USING (reading_id)
    ANTI JOIN merged_withdrawals AS w
        ON w.baseline = p.name AND w.withdrawn_at >= p.pinned_at AND coalesce(w.run_id IN (p.run_id, r.run_id), true)
),
covered AS (
    SELECT p.*, series_id, machine
    FROM placed AS p JOIN stored_results USING (run_id) JOIN stored_runs USING (run_id)
),
outdated AS (
    SELECT old.theirs, old.name, old.run_id
    FROM covered AS old
    JOIN covered AS new ON new.name = old.name AND new.series_id = old.series_id
        AND new.machine IS NOT DISTINCT FROM old.machine AND new.theirs <> old.theirs AND new.pinned_at > old.pinned_at
    UNION
    SELECT old.theirs, old.name, old.run_id
    FROM placed AS old
    JOIN (SELECT DISTINCT name, pinned_at FROM placed WHERE theirs) AS new
        ON new.name = old.name AND new.pinned_at > old.pinned_at
    WHERE NOT old.theirs AND old.run_id IN (SELECT run_id FROM their_runs)
        AND (old.name, old.run_id) NOT IN (SELECT (name, run_id) FROM placed WHERE theirs)
)
SELECT name, run_id, max(pinned_at) AS pinned_at
FROM placed ANTI JOIN outdated USING (theirs, name, run_id)
GROUP BY name, run_id;
