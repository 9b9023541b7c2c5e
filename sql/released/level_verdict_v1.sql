-- What a move of a series means: regressed, improved, or changed when no direction is known to be better.
-- parameters: better, shift
CASE WHEN better IS NULL THEN 'changed' WHEN (better = 'lower') = (shift > 0) THEN 'regressed' ELSE 'improved' END
