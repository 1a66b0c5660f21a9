// A sort moves values of 4 or 8 bytes with their keys. Any others would make each pass as slow as
// they are large, so it sorts their indices, and then moves each value once.
#pragma once

#include "job.h"

namespace StreamCompaction::detail {

// out[i] = in[order[i]]. The arrays are apart, and an Index is uint32 or uint64.

template <class Index>
void gatherOnCpu(const Arrays& values, const Index* order);

template <class Index>
void gatherOnGpu(const Arrays& values, const Index* order, Stream stream);

/// order[i] = i.
template <class Index>
void numberOnGpu(Index* order, std::size_t size, Stream stream);

} // namespace StreamCompaction::detail
