"""Connected components."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._arrays import Device
from ._place import Place

_MOST_VERTICES = 2**31 - 1


def _roots(place: Place, ends: Any, offsets: Any, size: int) -> Any:
    """The smallest vertex of each one's component."""
    if size > _MOST_VERTICES:
        raise ValueError(f"a graph may have at most {_MOST_VERTICES} vertices; renumber them")
    ends = place.packed(ends, np.int32)
    offsets = None if offsets is None else place.packed(offsets, np.int64)
    roots, result = place.empty((size,), np.int32), place.empty((2,), np.int64)
    _core.components(
        place.handle(ends),
        place.handle(offsets),
        place.handle(roots),
        place.handle(result),
        place.where,
    )
    if place.on_gpu and int(result[1]) & 0xFF:  # ComponentCount::metBadInput
        raise ValueError("the matrix has an index or an offset out of range")
    return roots


def _roots_of_edges(place: Place, graph: Any, vertices: int | None) -> Any:
    edges = place.take(graph, "graph")
    if tuple(edges.shape) == (0,):
        return place.arange(vertices or 0, np.int32)
    if edges.ndim != 2 or edges.shape[1] != 2:
        raise ValueError(
            f"graph must be a sparse matrix or an m x 2 array of edges, "
            f"but its shape is {tuple(edges.shape)}"
        )
    if place.dtype_of(edges).kind not in "iu":
        raise TypeError(f"an edge's ends must be integers, not {edges.dtype}")
    least, most = (int(edges.min()), int(edges.max())) if len(edges) else (0, -1)
    if least < 0:
        raise ValueError(f"vertices are numbered from 0, and an edge has {least}")
    if vertices is not None and most >= vertices:
        raise ValueError(f"there are {vertices} vertices, and an edge has {most}")
    return _roots(place, edges, None, most + 1 if vertices is None else vertices)


def _forest(edges: Any, device: str) -> NDArray[Any]:
    """Fewer edges with the same components. The last vertex keeps one, to stay in the count."""
    place = Place(edges, device)
    with place.current():
        roots = _arrays.to_numpy(_roots_of_edges(place, edges, None), "graph")
    is_kept = roots != np.arange(len(roots))
    is_kept[-1:] = True
    return np.column_stack((np.flatnonzero(is_kept).astype(np.int32), roots[is_kept]))


def _join_forests(first: NDArray[Any], second: NDArray[Any]) -> NDArray[Any]:
    return _forest(np.concatenate((first, second)), "cpu")


def connected_components(
    graph: Any, *, vertices: int | None = None, device: Device = "auto"
) -> tuple[int, Any]:
    """The number of components and each vertex's label, as SciPy's function of this name gives them
    with `directed=False`.

    Args:
        graph: A square SciPy or CuPy sparse matrix, of which each stored entry is an edge; or an
            m x 2 array of edges between vertices from 0, which may be Dask's.
        vertices: For an array, their number. By default the largest in an edge is the last.
    """
    _arrays.number_of(device)
    vertices = None if vertices is None else _arrays.whole(vertices, "vertices", 0, _MOST_VERTICES)
    if _arrays.is_dask(graph):
        from . import _dask

        graph = _dask.reduce(_forest, _join_forests, _dask.rows_alike({"graph": graph}), device)
    is_sparse = hasattr(graph, "tocsr")
    if is_sparse:
        if (
            len(graph.shape) != 2
            or graph.shape[0] != graph.shape[1]
            or vertices not in (None, graph.shape[0])
        ):
            raise ValueError(
                f"the matrix must have a row and a column for each vertex, "
                f"but its shape is {graph.shape}"
            )
        graph = graph.tocsr()
    place = Place(graph.indices if is_sparse else graph, device)
    with place.current():
        if is_sparse:
            ends, offsets = place.take(graph.indices, "graph"), place.take(graph.indptr, "graph")
            roots = _roots(place, ends[: graph.nnz], offsets, graph.shape[0])
        else:
            roots = _roots_of_edges(place, graph, vertices)
        # A component's label is the number of roots before its own.
        is_root = place.packed(roots == place.arange(len(roots), np.int32), np.int32)
        count = int(is_root.sum())
        _core.scan(place.handle(is_root), place.handle(is_root), False, place.where)
        return count, place.give(is_root[roots])
