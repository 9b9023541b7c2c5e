-- An aggregate: the sum of t^3 - t over each set of t equal values, from the same rows as rank_u.
-- parameters: first_rank, last_rank
sum(CAST(last_rank - first_rank AS DOUBLE) * (last_rank - first_rank + 2))
