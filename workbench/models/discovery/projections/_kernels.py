"""The compiled loops of the elastic map. A NaN in a point is a gap, and counts for nothing in its distances."""

import numpy as np

from workbench.core.compiling import kernel


@kernel("void(f8[:, ::1], f8[:, ::1], i8[::1], f8[::1])")
def find_nearest(points: np.ndarray, by_term: np.ndarray, nearest: np.ndarray, squares: np.ndarray) -> None:
    """`by_term` is terms × nodes, so that the inner loop runs in vector registers.

    Nodes are ranked by |node|² − 2 row·node, to which the many zeros of a row's categories add nothing.
    """
    sums, lengths = np.empty(by_term.shape[1]), np.zeros(by_term.shape[1])
    for term in range(len(by_term)):
        for node in range(len(sums)):
            lengths[node] += by_term[term, node] ** 2
    for row in range(len(points)):
        for node in range(len(sums)):
            sums[node] = lengths[node]
        for term in range(points.shape[1]):
            twice = 2 * points[row, term]
            if np.isnan(twice):
                for node in range(len(sums)):
                    sums[node] -= by_term[term, node] ** 2
            elif twice:
                for node in range(len(sums)):
                    sums[node] -= twice * by_term[term, node]
        best, least, square = 0, np.inf, 0.0
        for node in range(len(sums)):
            if sums[node] < least:
                best, least = node, sums[node]
        for term in range(points.shape[1]):
            if not np.isnan(points[row, term]):
                square += (points[row, term] - by_term[term, best]) ** 2
        nearest[row], squares[row] = best, square


@kernel("UniTuple(f8, 3)(f8, f8, f8, f8, f8)")
def _closest_in_triangle(uu: float, uv: float, vv: float, ud: float, vd: float) -> tuple[float, float, float]:
    """From the dot products of its sides u and v and a point d: the s and t of the closest su + tv, and how much its
    squared distance from d exceeds the corner's."""
    area = uu * vv - uv * uv
    if area > 1e-10 * uu * vv:
        s, t = (ud * vv - vd * uv) / area, (vd * uu - ud * uv) / area
        if s >= 0 and t >= 0 and s + t <= 1:
            return s, t, -s * ud - t * vd
    along_u, along_v = min(max(ud / (uu + 1e-300), 0.0), 1.0), min(max(vd / (vv + 1e-300), 0.0), 1.0)
    across = min(max((vd - ud + uu - uv) / (max(uu - 2 * uv + vv, 0.0) + 1e-300), 0.0), 1.0)
    best = 0.0, 0.0, 0.0
    for s, t in ((along_u, 0.0), (0.0, along_v), (1 - across, across)):
        change = s * s * uu + 2 * s * t * uv + t * t * vv - 2 * (s * ud + t * vd)
        if change < best[2]:
            best = s, t, change
    return best


@kernel("void(f8[:, ::1], f8[:, :, ::1], i8[::1], f8[:, ::1], f8[:, ::1])")
def project_rows(
    points: np.ndarray, sheet: np.ndarray, nearest: np.ndarray, places: np.ndarray, images: np.ndarray
) -> None:
    """Finds the closest point in the triangles of the four cells round each row's nearest node.

    The `sheet` has one more line of nodes on every side than the grid in which `nearest` counts.
    """
    for row in range(len(points)):
        across, up = divmod(nearest[row], sheet.shape[1] - 2)
        least, found = np.inf, (across + 1, up + 1, 1, 0.0, 0.0)
        for triangle in range(8):
            # A cell's two triangles have their right angles at opposite corners.
            half = triangle % 2
            i, j, way = across + triangle // 4 + half, up + triangle // 2 % 2 + half, 1 - 2 * half
            uu = uv = vv = ud = vd = dd = 0.0
            for term in range(points.shape[1]):
                corner = sheet[i, j, term]
                d = points[row, term] - corner
                if not np.isnan(d):
                    u, v = sheet[i + way, j, term] - corner, sheet[i, j + way, term] - corner
                    uu, uv, vv, ud, vd, dd = uu + u * u, uv + u * v, vv + v * v, ud + u * d, vd + v * d, dd + d * d
            s, t, change = _closest_in_triangle(uu, uv, vv, ud, vd)
            if dd + change < least:
                least, found = dd + change, (i, j, way, s, t)
        i, j, way, s, t = found
        places[row, 0], places[row, 1] = i + way * s, j + way * t
        for term in range(points.shape[1]):
            images[row, term] = (
                (1 - s - t) * sheet[i, j, term] + s * sheet[i + way, j, term] + t * sheet[i, j + way, term]
            )
