// The readers of each format of graph in text. None sets the graph's account.
#pragma once

#include <gpulab/files/graph.h>

#include "../text/reader.h"

namespace GpuLab::Files {

bool looksLikeMatrixMarket(const Reader& reader);
bool looksLikeDimacs(const Reader& reader);
/// Whole or not.
bool looksLikeMetis(const Reader& reader);
bool looksLikeMatrix(Reader& reader);

Graph readMatrixMarket(Reader& reader);
Graph readDimacs(Reader& reader);
Graph readMetis(Reader& reader);
Graph readMatrix(Reader& reader);
Graph readEdgeList(Reader& reader, const GraphOptions& options);
/// Adjacency or Sif.
Graph readNeighbours(Reader& reader, GraphFormat format);

/// Whether a matrix's entry is an edge: true, or a finite number but 0. Nothing if it is no entry.
std::optional<bool> isEdgeEntry(std::string_view cell);
/// The same for a cell of the current row, which is refused if it is no entry.
bool isEdgeIn(std::string_view cell, const BlockRows& rows);

} // namespace GpuLab::Files
