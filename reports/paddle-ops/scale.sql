SELECT bucket, edges FROM change_buckets_v1 ORDER BY scale
