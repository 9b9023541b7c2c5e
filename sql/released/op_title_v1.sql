-- A case as Paddle's checker names it, such as "matmul_1 (backward)".
-- parameters: op, params
op || coalesce('_' || (params ->> 'config'), '')
    || coalesce(' (' || coalesce(params ->> 'precision', params ->> 'direction') || ')', '')
