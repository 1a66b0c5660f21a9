"""Tables of every rung's times, by size or block size."""

from .writing import Json, digits, markdown, size


def rows_of(run: Json, ladder: str, case: str) -> list[Json]:
    return [row for row in run["rows"] if row["ladder"] == ladder and row["case"] == case]


def by_size(run: Json, ladder: str) -> str:
    """Times at every second size, and more about the largest."""
    rows = rows_of(run, ladder, "size")
    sizes = sorted({row["n"] for row in rows})[::-2][::-1]
    found = {(row["rung"], row["n"]): row for row in rows}
    table = []
    for rung in dict.fromkeys(row["rung"] for row in rows):
        cells = [digits(found[rung, n]["ms"]) if (rung, n) in found else "" for n in sizes]
        last = found.get((rung, sizes[-1]))
        share = f"{100 * last['share_of_limit']:.1f}%" if last else ""
        total = digits(last["ms_with_transfers"]) if last and last["ms_with_transfers"] else ""
        table.append([rung, *cells, share, total])
    largest = size(sizes[-1])
    header = ["ms", *map(size, sizes), f"Share of a copy's speed at {largest}", "With transfers"]
    if all(row["share_of_limit"] < 0.01 for row in rows):  # Memory is not this ladder's limit.
        for cells in (header, *table):
            del cells[-2]
    return markdown(header, table)


def times(run: Json, ladder: str, *shape: str) -> str:
    """Just the times, at every size. A column is headed by `shape`, with the size for each n."""
    rows = rows_of(run, ladder, "size")
    sizes = sorted({row["n"] for row in rows})
    found = {(row["rung"], row["n"]): digits(row["ms"]) for row in rows}
    labels = [
        " ".join((str(n) if n < 10_000 else size(n)) if word == "n" else word for word in shape)
        for n in sizes
    ]
    return markdown(
        ["ms", *labels],
        [
            [rung, *(found.get((rung, n), "") for n in sizes)]
            for rung in dict.fromkeys(row["rung"] for row in rows)
        ],
    )


def by_block_size(run: Json) -> str:
    rows = [row for row in run["rows"] if row["case"] == "block size"]
    return markdown(
        [f"ms at {size(rows[0]['n'])}", *dict.fromkeys(str(row["block_size"]) for row in rows)],
        [
            [rung, *(digits(row["ms"]) for row in rows if row["rung"] == rung)]
            for rung in dict.fromkeys(row["rung"] for row in rows)
        ],
    )
