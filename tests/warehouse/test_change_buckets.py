from support import ROOT

EDGES = {
    "0": "within_1%",
    "0.99999": "within_1%",
    "-0.99999": "within_1%",
    "1": "increase_1_to_5%",
    "4.99999": "increase_1_to_5%",
    "5e0 - 1e-13": "increase_above_5_to_10%",
    "9.99999": "increase_above_5_to_10%",
    "10": "increase_above_10%",
    "1e308": "increase_above_10%",
    "-1": "decrease_1_to_5%",
    "-4.99999": "decrease_1_to_5%",
    "-5e0 + 1e-13": "decrease_above_5%",
    "NULL": "undefined",
    "'nan'::DOUBLE": "undefined",
}


def test_changes_at_the_edges_fall_in_the_listed_buckets(house):
    house.load(ROOT / "examples" / "logs" / "stacked-layers")
    [buckets] = house.rows("SELECT " + ", ".join(f"change_bucket({each}) AS b{n}" for n, each in enumerate(EDGES)))
    assert dict(zip(EDGES, buckets, strict=True)) == EDGES
    assert {bucket for (bucket,) in house.rows("SELECT bucket FROM change_buckets")} == set(buckets)
