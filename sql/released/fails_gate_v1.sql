-- Whether a verdict stops a merge. A series with no direction only describes, so it may vanish.
-- parameters: verdict, better
verdict = 'failed' OR verdict IN ('regressed', 'removed') AND better IS NOT NULL
