SELECT metric, unit, better, value FROM samples WHERE path = 'plain.txt' AND line = 5 ORDER BY position
