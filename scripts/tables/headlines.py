"""Tables of the headlines and their peers."""

from typing import NamedTuple

from .grids import worst_cell
from .names import SHORTFALLS, SPELLINGS, UNBATCHED, WORK
from .writing import Json, digits, is_loss, load, markdown, ratio

EXECUTABLES = ["linreg", "stream_compaction", "robust_gd", "tasks", "tensor_kernels"]


class Peer(NamedTuple):
    label: str
    kind: str
    ms: float


def percent(share: float) -> str:
    return f"{100 * share:.2g}%"


def peer_of(key: str, name: str, kind: str, ms: float, share_timed: float = 1) -> Peer:
    label = " ".join(SPELLINGS.get(word, word) for word in name.split())
    if name in UNBATCHED and share_timed < 1:
        label = f"loop of {label}"
    notes = []
    if kind != "exact":
        notes.append(SHORTFALLS.get(key.split("-")[0], kind) if kind == "does less" else kind)
    if share_timed < 1:
        notes.append(f"timed on {percent(share_timed)} of the batch")
    return Peer(f"{label} ({', '.join(notes)})" if notes else label, kind, ms)


def peers_of(key: str, row: Json) -> list[Peer]:
    """The fastest first."""
    apart = load("apart")
    if key in apart["ms"]:
        note = "timed apart, on other graphs of this kind"
        return [peer_of(key, apart["peer"], note, apart["ms"][key])]
    return [
        peer_of(key, peer["name"], peer["kind"], peer["ms"], peer.get("share_timed", 1))
        for peer in row["peers"]
    ]


def standing(value: float) -> str:
    return f"{ratio(value)}x" + (", a loss" if is_loss(value) else "")


def headline_table(rows: Json, with_keys: bool) -> str:
    table = []
    for key, row in rows.items():
        cells = [WORK.get(key, key) + (f" (`{key}`)" if with_keys else ""), digits(row["ms"])]
        peers = peers_of(key, row)
        if not peers:
            table.append([*cells, "None", "", "", ""])
            continue
        fastest = peers[0]
        exact = next((peer for peer in peers if peer.kind == "exact"), fastest)
        cells += [fastest.label, digits(fastest.ms), f"**{standing(fastest.ms / row['ms'])}**"]
        if exact is fastest:
            cells.append("")
        elif exact.label.startswith("loop"):
            cells.append("None but a loop")
        else:
            cells.append(f"{exact.label}: {standing(exact.ms / row['ms'])}")
        table.append(cells)
    header = ["Work", "Ours, ms", "Fastest peer", "Its ms", "Ratio", "Fastest exact peer, if other"]
    columns = len(header) if any(cells[-1] for cells in table) else -1
    return markdown(header[:columns], [cells[:columns] for cells in table], (2, 5))


def headlines(run: Json) -> str:
    return headline_table(run["headlines"], with_keys=True)


def all_headlines() -> str:
    runs = [load(executable) for executable in EXECUTABLES]
    rows = {key: row for run in runs for key, row in run["headlines"].items()}
    ratios = [peer.ms / row["ms"] for key, row in rows.items() for peer in peers_of(key, row)[:1]]
    cards = dict.fromkeys(f"{run['device']} with CUDA {run['toolkit']}" for run in runs)
    return (
        f"{headline_table(rows, with_keys=False)}\n"
        f"Measured on an {', and an '.join(cards)}. Of the {len(ratios)} rows with a peer, "
        f"{sum(map(is_loss, ratios))} are losses.\n"
    ) + "".join(worst_cell(run) for run in runs if "grid" in run)


def every_peer(run: Json) -> str:
    table = []
    for key, row in run["headlines"].items():
        peers = "; ".join(f"{peer.label} {digits(peer.ms)}" for peer in peers_of(key, row))
        table.append([f"`{key}`", digits(row["ms"]), peers or "None"])
    return markdown(["Headline", "Ours, ms", "Every peer, ms"], table, (2,))


def textbook(run: Json) -> str:
    table = []
    for key, row in run["headlines"].items():
        if ms := row.get("textbook_ms"):
            gain = f"{ratio(ms / row['ms'])}x"
            table.append([f"`{key}`", digits(row["ms"]), row["textbook"], digits(ms), gain])
    header = ["Headline", "Tuned, ms", "Our textbook rung", "Its ms", "Gain over it"]
    return markdown(header, table, (2,)) if table else ""


def measured_apart(apart: Json) -> str:
    return (
        f"{apart['peer']} is not part of `bench`. Its times were measured apart, on an "
        f"{apart['device']} on {apart['date']}, on other graphs of the same kinds and sizes.\n"
    )


def scratch(run: Json) -> str:
    return markdown(
        ["Headline", "Our scratch, MB", "Peer's scratch, MB"],
        [
            [
                f"`{key}`",
                digits(row["scratch_bytes"] / 1e6),
                digits(row["peer_scratch_bytes"] / 1e6),
            ]
            for key, row in run["headlines"].items()
        ],
    )
