"""`go test -bench . -benchmem -count 10` before and after a change that slows Decode and speeds up Encode.

Try `bench compare examples/logs/go/old.txt examples/logs/go/new.txt`.
"""

# name: nanoseconds, bytes and allocations for each operation
OLD = {
    "Encode/size=small": (412, 192, 3),
    "Encode/size=large": (38_500, 16_512, 5),
    "Decode/size=small": (905, 416, 9),
    "Decode/size=large": (71_200, 33_280, 138),
    "Validate": (96.4, 0, 0),
    "Checksum": (1_530, 0, 0),
}
NEW = OLD | {"Encode/size=large": (29_300, 16_512, 5), "Decode/size=large": (84_600, 33_280, 138)}
HEADER = "goos: linux\ngoarch: amd64\npkg: example.com/codec\ncpu: Example CPU @ 3.00GHz\n"


def generate(folder, rng):
    for file, costs, day in (("old.txt", OLD, "2025-12-05"), ("new.txt", NEW, "2025-12-06")):
        lines = []
        for name, (typical, size, allocations) in costs.items():
            for _ in range(10):
                time = typical * rng.lognormvariate(0, 0.012)
                decimals = 2 if time < 100 else 1 if time < 1000 else 0
                lines.append(
                    f"{f'Benchmark{name}-8':32}\t{int(1.2e9 / time):8}\t{time:10.{decimals}f} ns/op"
                    f"\t{size:8} B/op\t{allocations:8} allocs/op\n"
                )
        (folder / file).write_text(
            f"runstamp: {day}T09:00:00Z\n{HEADER}{''.join(lines)}PASS\nok  \texample.com/codec\t84.211s\n"
        )
