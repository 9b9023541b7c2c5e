-- Expressions that must give the same on both engines, one a line, over the rows in test_spark_views.py:
-- k numbers them, g groups them, i and j are integers, x and y doubles, t text, w numerals, b a boolean, s a time.

-- Arithmetic
i + j * 2 - x
i / j
x / y
1.5 * i / 7
-x + abs(y)
i // nullif(j, 0)
i % nullif(j, 0)
round(x)
round(x, 2)
round(x, 9)
round(i * 0.335, 2)
round(i, 1)
floor(x)
ceil(x)
floor(i * 0.5)
ceil(i / 2)
sign(x)
sqrt(x)
exp(i)
pow(x, y)
ln(x)
log(x)
log10(x)
log2(x)
isnan(x)
greatest(i, x, NULL)
least(i, j)
coalesce(x, i, 0.25)
nullif(i, 0)

-- Conditions
x = y
x <> y
x < y OR x >= 2.5
i <= j AND NOT b
i IS DISTINCT FROM j
x IS NOT DISTINCT FROM y
x IS NOT NULL
b IS TRUE
b IS NOT FALSE
i BETWEEN j AND 3
i IN (0, 3, NULL)
t NOT IN ('a', 'a%b')
(SELECT max(j) FROM cases_v1) + i
EXISTS (SELECT 1 FROM cases_v1 AS other WHERE other.j = cases.i)
CASE i WHEN 0 THEN 'none' WHEN 3 THEN t END
if(b, i, x)
t < 'a'
s > '2024-01-01'

-- Casts
TRY_CAST(x AS INTEGER)
CAST(i * 0.5 AS BIGINT)
TRY_CAST(w AS BIGINT)
TRY_CAST(w AS INTEGER)
TRY_CAST(w AS DOUBLE)
CAST(i AS VARCHAR)
CAST(b AS INTEGER)
CAST(b AS VARCHAR)
CAST(i AS BOOLEAN)
CAST(i AS DECIMAL(9, 2))
CAST(s AS DATE)
CAST(CAST(s AS DATE) AS VARCHAR)

-- Text
t || i
concat(t, i, '${x}')
concat_ws('|', t, w, i)
length(t)
lower(t)
trim(t)
replace(t, 'a', '\')
replace(t, '', 'x')
translate(t, 'ab/', 'x')
substring(t, 2)
substring(t, 2, 2)
substring(t, 1, length(t) - 2)
left(t, i)
starts_with(t, 'a')
ends_with(t, 'b')
contains(t, '%')
t LIKE 'a\%'
t NOT LIKE '_%b'
t LIKE 'a!%%' ESCAPE '!'
list_contains(string_split(t, '.'), 'b')
list_position(['a', 'a%b'], t)
regexp_matches(t, '^a.*b$')
regexp_matches(t, '[\s]|\d{2}')
regexp_extract(t, '^(.*/)', 1)
regexp_extract(t, '\w+')
regexp_replace(t, '[^/]*$', '$')
regexp_replace(t, '(a)(.)', '\2\11\0')
regexp_replace(t, '([a-b])', '\\\1', 'g')
'{"a b":"1","n":null,"o":{"p":2},"q":"\u00e9\n"}' ->> 'a b'
'{"n":null}' ->> 'n'
'{"o":{"p":2}}' ->> '$.o'
'{"q":"\u00e9\n"}' ->> 'q'

-- Times
epoch(s)
epoch_ms(s)
epoch_ms(i)
make_timestamp(i)
date_trunc('week', s)
date_trunc('hour', s)
year(s) * 10000 + month(s) * 100 + day(s)
epoch(current_timestamp) > 1e9

-- Windows
row_number() OVER (ORDER BY x, k)
rank() OVER (ORDER BY x DESC)
dense_rank() OVER (PARTITION BY b ORDER BY t NULLS FIRST)
lag(x, 2) OVER (ORDER BY k)
lead(t) OVER (ORDER BY k)
first_value(i) OVER (PARTITION BY g ORDER BY k)
last_value(i) OVER (ORDER BY k ROWS BETWEEN CURRENT ROW AND 1 FOLLOWING)
count(*) OVER (ORDER BY i)
sum(j) OVER (ORDER BY i RANGE BETWEEN 1 PRECEDING AND 1 FOLLOWING)
avg(i) FILTER (WHERE b) OVER (ORDER BY k ROWS 2 PRECEDING)
median(i) OVER (PARTITION BY g)
median(i) OVER (ORDER BY k ROWS 2 PRECEDING)

-- Aggregates
count(*) FILTER (WHERE b)
count(DISTINCT i)
count_if(b)
sum(b)
sum(i)
sum(DISTINCT j)
avg(i * 0.1)
mean(j)
min(t)
max(x)
max(s)
bool_or(b)
bool_and(b)
bit_xor(i)
median(i)
quantile_cont(j, 0.9)
stddev(i)
stddev_samp(j)
stddev_pop(i)
var_samp(i)
var_pop(i)
covar_pop(i, j)
covar_samp(i, j)
regr_slope(i, j)
regr_intercept(i, j)
regr_r2(i, j)
geomean(abs(i))
arg_max(t, k)
min_by(i, k) FILTER (WHERE k > 1)
