-- After match_files: what each table of decisions will hold, as merged_<name>, and the pins for merge_baselines.
-- Of two decisions about one thing, or a decision and its withdrawal, the later wins.

CREATE OR REPLACE TEMP TABLE merged_withdrawals AS
SELECT decision_id, baseline, run_id, max(withdrawn_at) AS withdrawn_at
FROM (FROM stored_withdrawals UNION ALL FROM their_withdrawals)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE merged_acknowledgements AS
FROM (FROM stored_acknowledgements UNION ALL FROM their_acknowledgements) AS d
ANTI JOIN merged_withdrawals AS w ON w.decision_id = d.decision_id AND w.withdrawn_at >= d.decided_at
QUALIFY row_number() OVER (PARTITION BY decision_id ORDER BY decided_at DESC, reason) = 1;

CREATE OR REPLACE TEMP TABLE merged_mutes AS
FROM (FROM stored_mutes UNION ALL FROM their_mutes) AS d
ANTI JOIN merged_withdrawals AS w ON w.decision_id = d.decision_id AND w.withdrawn_at >= d.decided_at
QUALIFY row_number() OVER (PARTITION BY decision_id ORDER BY decided_at DESC, reason) = 1;

-- A run's id can change in a merge, so a baseline holds on to its readings.
CREATE OR REPLACE TEMP TABLE pins AS
SELECT theirs, name, pinned_at, run_id, coalesce(heir_id, reading_id) AS reading_id
FROM (
    SELECT *, false AS theirs FROM stored_baselines JOIN stored_run_readings USING (run_id)
    UNION ALL SELECT *, true FROM their_baselines JOIN their_run_readings USING (run_id)
)
LEFT JOIN heirs USING (theirs, reading_id)
WHERE content_id IS NOT NULL;
