-- The basis, as results names it, of a result whose value is taken from such a sample. NULL if none can be.
-- parameters: kind, statistic
CASE WHEN kind = 'summary' THEN 'reported_' || statistic WHEN statistic = 'value' THEN kind || 's' END
