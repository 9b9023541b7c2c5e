-- What the files of one serving sweep share where their path stands for the model: that path, with * for the load.
-- A number is the load after a word such as c, bs or rate, before qps, or at the end if it equals the load.
-- parameters: source, max_concurrency, request_rate
regexp_replace(
    regexp_replace(
        CASE
            WHEN TRY_CAST(regexp_extract(source, '\d+(?:\.\d+)?$') AS DOUBLE)
                IN (TRY_CAST(max_concurrency AS DOUBLE), TRY_CAST(request_rate AS DOUBLE))
            THEN regexp_replace(lower(source), '\d+(?:\.\d+)?$', '*')
            ELSE lower(source)
        END,
        '((?:^|[^a-z])(?:c|n|bs|conc?|concurrency|batch(?:_?size)?|rate|qps|rps|prompts|users)[-_=]?)(?:[\d.]+|inf)',
        '\1*', 'g'
    ),
    '(?:[\d.]+|inf)([-_]?(?:qps|rps))', '*\1', 'g'
)
