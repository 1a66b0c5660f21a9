// The passes over all vertices that the GPU rungs share. Each is queued on the job's stream.
#pragma once

#include <gpulab/detail/launch.cuh>

#include "components/rungs.h"

namespace Tasks::detail {

inline constexpr unsigned graphBlockSize = 256;

/// Launches kernel(job, more...) with at least that many threads.
template <class Kernel, class... More>
void launchFor(const GraphJob& job, std::size_t threads, Kernel* kernel, More... more) {
    kernel<<<blocksFor(threads, graphBlockSize), graphBlockSize, 0, job.stream>>>(job, more...);
    GpuLab::checkLaunch("a pass over the graph");
}

/// Clears the result. Returns false if there are no vertices, and so nothing more to do.
bool startResult(const GraphJob& job);
/// Each vertex becomes a set of its own.
void plantForest(const GraphJob& job);
/// Unites the ends of the edges of a CSR graph, but for those listed at vertices with the label
/// that `skipped` points to, if it is not null.
void uniteEdges(const GraphJob& job, const Vertex* skipped);
/// The same for all the edges of a list.
void uniteListed(const GraphJob& job);
/// Each label becomes its root.
void flattenForest(const GraphJob& job);
/// The same, and the roots are counted in the result.
void finishForest(const GraphJob& job);
/// Writes the commonest label among a block's worth of random vertices.
void findGiant(const GraphJob& job, Vertex* giant);

} // namespace Tasks::detail
