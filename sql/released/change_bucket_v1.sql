-- The bucket that a change in percent falls in; change_buckets lists them. A change on an edge goes to the
-- bucket further from zero. Rounding keeps an exact 5% that arithmetic left at 4.999999999999 on its edge.
-- parameters: change_pct
CASE
    WHEN change_pct IS NULL OR isnan(CAST(change_pct AS DOUBLE)) THEN 'undefined'
    WHEN round(CAST(change_pct AS DOUBLE), 9) >= 10 THEN 'increase_above_10%'
    WHEN round(CAST(change_pct AS DOUBLE), 9) >= 5 THEN 'increase_above_5_to_10%'
    WHEN round(CAST(change_pct AS DOUBLE), 9) >= 1 THEN 'increase_1_to_5%'
    WHEN round(CAST(change_pct AS DOUBLE), 9) > -1 THEN 'within_1%'
    WHEN round(CAST(change_pct AS DOUBLE), 9) > -5 THEN 'decrease_1_to_5%'
    ELSE 'decrease_above_5%'
END
