"""Tables of a grid of shapes."""

import statistics

from .names import OPERATIONS, SHORTFALLS, SPELLINGS
from .writing import Json, is_loss, markdown, ratio


def rated_cells(run: Json, operation: str = "") -> list[Json]:
    """The worst first."""
    cells = run["grid"]["cells"].items()
    chosen = [cell for key, cell in cells if key.startswith(f"grid/{operation}") and cell["ratio"]]
    return sorted(chosen, key=lambda cell: cell["ratio"])


def which_peers(run: Json) -> str:
    exceptions = []
    for key, name in OPERATIONS.items():
        if count := sum(cell["peer_kind"] != "exact" for cell in rated_cells(run, key)):
            shortfall = SHORTFALLS.get(key, "does less")
            exceptions.append(f", except in {count} {name} cells, whose only peer {shortfall}")
    return f"A cell's peer is the fastest exact one{''.join(exceptions)}."


def worst_cell(run: Json) -> str:
    cells = rated_cells(run)
    names = [name for key, name in OPERATIONS.items() if rated_cells(run, key)]
    operation = OPERATIONS[run["grid"]["worst"].split("/")[1]]
    return (
        f"On a grid of {len(cells)} other shapes ({', '.join(names)}), we lose on "
        f"{sum(is_loss(cell['ratio']) for cell in cells)}. The worst is {operation}, "
        f"{cells[0]['work']}, at {ratio(cells[0]['ratio'])}x. {which_peers(run)}\n"
    )


def grid(run: Json, picture: str = "") -> str:
    table = []
    for key, operation in OPERATIONS.items():
        cells = rated_cells(run, key)
        if not cells:
            continue
        ratios = [cell["ratio"] for cell in cells]
        counts = [len(cells), sum(map(is_loss, ratios)), sum(value < 0.95 for value in ratios)]
        peer = SPELLINGS.get(cells[0]["peer"], cells[0]["peer"])
        worst = f"{ratio(ratios[0])}x: {cells[0]['work']}, against {peer}"
        table.append([operation, *map(str, counts), f"{ratio(statistics.median(ratios))}x", worst])
    header = ["Operation", "Cells", "Losses", "Under 0.95x", "Median", "Worst"]
    shown = f"![The ratio in each cell of the grid]({picture})\n\n" if picture else ""
    return shown + markdown(header, table, (5,))
