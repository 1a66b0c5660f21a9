// The calls of components.h.
#include <gpulab/transfer.h>

#include "api/calls.h"
#include "components/rungs.h"

namespace Tasks {
namespace {

using namespace detail;

constexpr const char* componentsCall = "Tasks::components";

[[noreturn]] void refuseGraph(const std::string& cause) {
    throw GpuLab::InputError(componentsCall, cause);
}

[[noreturn]] void refuseVertex(const char* array, std::size_t index, Vertex vertex,
                               std::size_t count) {
    refuseGraph(array + ("[" + std::to_string(index) + "] has vertex " + std::to_string(vertex) +
                         ", and there are " + std::to_string(count) + " labels"));
}

template <class Labels>
GraphJob jobOn(Labels labels) {
    if (labels.size() > GpuLab::maxVertices) {
        refuseGraph("a graph may have at most 2^32 - 1 vertices");
    }
    return {.vertexCount = labels.size(), .labels = labels.data()};
}

template <class Graph, class Labels>
GraphJob jobOfCsr(const Graph& graph, Labels labels) {
    if (graph.offsets.size() != labels.size() + 1) {
        refuseGraph("there must be one more offset than labels, and there are " +
                    std::to_string(graph.offsets.size()) + " and " + std::to_string(labels.size()));
    }
    GraphJob job = jobOn(labels);
    job.edgeCount = graph.neighbours.size();
    job.offsets = graph.offsets.data();
    job.neighbours = graph.neighbours.data();
    job.isSymmetric = graph.isSymmetric;
    return job;
}

template <class Edges, class Labels>
GraphJob jobOfEdges(Edges edges, Labels labels) {
    GraphJob job = jobOn(labels);
    job.edgeCount = edges.size();
    job.edges = edges.data();
    return job;
}

void queueComponents(GraphJob job, GpuLab::DeviceSpan<ComponentCount> result,
                     GpuLab::Stream stream) {
    Call call(componentsCall, stream);
    requireOneResult(call, result.size());
    job.result = result.data();
    job.stream = stream;
    call.run([&](Place) { GPULAB_ON_GPU(tunedComponents(job)); });
}

std::uint64_t componentsOfHost(GraphJob job, GpuLab::Device device) {
    ComponentCount count;
    job.result = &count;
    Call(componentsCall, device).run([&](Place place) {
        if (!place.onGpu) {
            return threadedComponents(job);
        }
        const bool isCsr = job.offsets != nullptr;
        const auto offsets = GpuLab::toGpu(std::span(job.offsets, isCsr ? job.vertexCount + 1 : 0));
        const auto neighbours = GpuLab::toGpu(std::span(job.neighbours, isCsr ? job.edgeCount : 0));
        const auto edges = GpuLab::toGpu(std::span(job.edges, isCsr ? 0 : job.edgeCount));
        GpuLab::DeviceBuffer<Vertex> labels(job.vertexCount);
        GpuLab::DeviceBuffer<ComponentCount> found(1);
        GPULAB_ON_GPU(
            tunedComponents({job.vertexCount, job.edgeCount, offsets.data(), neighbours.data(),
                             job.isSymmetric, edges.data(), labels.data(), found.data()}));
        GpuLab::download(labels, std::span(job.labels, job.vertexCount));
        count = GpuLab::toHost(found).front();
    });
    return count.components;
}

} // namespace

std::uint64_t components(const Csr& graph, std::span<Vertex> labels, GpuLab::Device device) {
    const GraphJob job = jobOfCsr(graph, labels);
    if (graph.offsets.front() != 0 || graph.offsets.back() != graph.neighbours.size()) {
        refuseGraph("the offsets must run from 0 to the number of neighbours");
    }
    if (const auto i = findFirst(labels.size(), [&](std::size_t k) {
            return graph.offsets[k + 1] < graph.offsets[k];
        })) {
        refuseGraph("the offsets fall after offsets[" + std::to_string(*i) + "]");
    }
    if (const auto i = findFirst(
            job.edgeCount, [&](std::size_t k) { return graph.neighbours[k] >= labels.size(); })) {
        refuseVertex("neighbours", *i, graph.neighbours[*i], labels.size());
    }
    return componentsOfHost(job, device);
}

std::uint64_t components(std::span<const Edge> edges, std::span<Vertex> labels,
                         GpuLab::Device device) {
    const auto larger = [&](std::size_t k) { return std::max(edges[k].from, edges[k].to); };
    if (const auto i =
            findFirst(edges.size(), [&](std::size_t k) { return larger(k) >= labels.size(); })) {
        refuseVertex("edges", *i, larger(*i), labels.size());
    }
    return componentsOfHost(jobOfEdges(edges, labels), device);
}

void components(const DeviceCsr& graph, GpuLab::DeviceSpan<Vertex> labels,
                GpuLab::DeviceSpan<ComponentCount> result, GpuLab::Stream stream) {
    queueComponents(jobOfCsr(graph, labels), result, stream);
}

void components(GpuLab::DeviceSpan<const Edge> edges, GpuLab::DeviceSpan<Vertex> labels,
                GpuLab::DeviceSpan<ComponentCount> result, GpuLab::Stream stream) {
    queueComponents(jobOfEdges(edges, labels), result, stream);
}

} // namespace Tasks
