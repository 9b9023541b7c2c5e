-- The rows of `bench changes`. A group is one commit range of one branch, and stands where its worst change does.
WITH ranked AS (
    SELECT
        *,
        row_number() OVER (
            ORDER BY
                list_position(['regressed', 'changed', 'improved'], verdict) + 3 * is_reverted::INTEGER,
                -- Against the smaller level, so that half the throughput ranks with twice the time.
                abs(after - before) / nullif(least(abs(before), abs(after)), 0) DESC NULLS FIRST,
                benchmark, params, metric, unit, branch, machine, point
        ) AS severity
    FROM changes_shown
),
grouped AS (
    SELECT *, min(severity) OVER (
        PARTITION BY
            branch, coalesce(previous_commit_sha, previous_run_id::VARCHAR), coalesce(commit_sha, run_id::VARCHAR)
    ) AS worst
    FROM ranked
),
labels AS (
    SELECT run_id, previous_run_id, string_agg(label || ': ' || before || ' -> ' || after, '; ' ORDER BY label) AS text
    FROM labels_found
    GROUP BY ALL
)
SELECT
    dense_rank() OVER (ORDER BY worst) AS range_rank,
    benchmark, params, metric, unit, branch, machine,
    before, after, change_pct, verdict, is_provisional, is_reverted, status, reason, fails_gate,
    started_at, previous_commit_sha, commit_sha, untested_commits, labels.text AS labels_changed,
    series_id, previous_run_id, run_id
FROM grouped
LEFT JOIN labels USING (run_id, previous_run_id)
LEFT JOIN untested USING (previous_commit_sha, commit_sha)
ORDER BY worst, severity
