"""From a driver's verdicts to the points of one item."""

from dataclasses import dataclass

from .drivers import Drivers, Report
from .rubric import Item

# How the reasons begin for which a driver skips a case through no fault of the hand-in.
NOT_POSED = ("it is given sizes up to", "its signature does not cover")
NOT_RUN = ("no GPU", "not emulated", "--device")


@dataclass(frozen=True)
class Mark:
    score: float | None  # None if this machine cannot judge it.
    comment: str


UNDEFINED = Mark(0, "not defined")


def mark_speed(item: Item, rows: list[Report], peers: list[Report]) -> Mark:
    """By the first case that both have a time for, which is that of -N."""
    for row in rows:
        for peer in peers:
            if (
                row["ms"]
                and peer["ms"]
                and all(row[key] == peer[key] for key in ("ladder", "case"))
            ):
                ratio = row["ms"] / peer["ms"]
                comment = f"{ratio:.3g} times the time of {item.against}"
                return Mark(item.points if ratio <= item.within else 0, comment)
    return Mark(None, f"not judged: here there is no time for both it and {item.against}")


def mark(item: Item, rung: str, drivers: Drivers) -> Mark:
    report = drivers.report(item, rung)
    if "error" in report:
        return Mark(None, f"not judged: the driver ended with {report['error']}")
    if failed := [row for row in report["rows"] if not row["passed"]]:
        return Mark(0, "\n".join(f"{row['case']}: {row['failure']}" for row in failed))
    reasons = [skip["reason"] for skip in report["skips"]]
    if own := [why for why in reasons if not why.startswith(NOT_POSED + NOT_RUN)]:
        return Mark(0, own[0])
    if unjudged := [why for why in reasons if why.startswith(NOT_RUN) or not report["rows"]]:
        return Mark(None, f"not judged: {unjudged[0]}")
    if not report["rows"]:
        return UNDEFINED
    if item.against:
        return mark_speed(item, report["rows"], drivers.report(item, item.against)["rows"])
    return Mark(item.points, f"passed {len(report['rows'])} cases")


def best_mark(item: Item, drivers: Drivers) -> Mark:
    """Points beat no verdict, that beats a failure, and a failure says more than a missing rung."""
    marks = [mark(item, rung, drivers) for rung in item.rungs]
    return max(marks, key=lambda each: (each.score or 0, each.score is None, each != UNDEFINED))
