-- An aggregate: the smaller Mann-Whitney statistic of two sides. Each row is one value, with the first and last rank
-- that it and its equals take among both sides.
-- parameters: is_new, first_rank, last_rank
(count_if(is_new) * count_if(NOT is_new) - abs(
    sum(CASE WHEN is_new THEN first_rank + last_rank ELSE 0 END) - count_if(is_new) * (count(*) + 1)
)) / 2e0
