// The passes over all vertices that the GPU rungs share. Each is queued on the job's stream.
#pragma once

#include "components/rungs.h"

namespace Tasks::detail {

inline constexpr unsigned graphBlockSize = 256;

/// Clears the result. Returns false if there are no vertices, and so nothing more to do.
bool startResult(const GraphJob& job);
/// Each vertex becomes a set of its own.
void plantForest(const GraphJob& job);
/// Unites the ends of the edges of a CSR graph, but for those listed at vertices with the label
/// that `skipped` points to, if it is not null.
void uniteEdges(const GraphJob& job, const Vertex* skipped);
/// Each label becomes its root.
void flattenForest(const GraphJob& job);
/// The same, and the roots are counted in the result.
void finishForest(const GraphJob& job);

} // namespace Tasks::detail
