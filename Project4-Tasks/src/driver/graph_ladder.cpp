// Task 2: connected components.
#include <fmt/format.h>

#include <gpulab/detail/host_memory.h>

#include "components/rungs.h"
#include "driver/graphs.h"
#include "driver/ladders.h"

namespace Tasks::Driver {
namespace {

using detail::GraphJob;

constexpr const char* tunedName = "tuned components";

void submittedComponents(const GraphJob& job) {
    deliver<std::uint64_t>(callSubmitted<decltype(Submission::cpuComponents)>(
                               job.vertexCount, job.labels, job.offsets, job.neighbours),
                           &job.result->components);
}

const std::vector<Rung<GraphJob>>& graphRungs() {
    static const std::vector<Rung<GraphJob>> rungs{
        {{.name = "cpu depth-first search", .stopsAfter = std::size_t{1} << 26},
         detail::depthFirstComponents},
        {{"threaded cpu union-find"}, detail::threadedComponents},
        {{"label propagation", Processor::Gpu}, GPULAB_IF_CUDA(detail::propagateLabels)},
        {{"union-find over all edges", Processor::Gpu}, GPULAB_IF_CUDA(detail::uniteAllEdges)},
        {{tunedName, Processor::Gpu}, GPULAB_IF_CUDA(detail::tunedComponents)},
        {submittedRung("Components", Processor::Cpu), submittedComponents},
        {submittedRung("Components", Processor::Gpu), submittedComponents},
    };
    return rungs;
}

// An edge list is CSR's neighbours without offsets: each edge's two ends in turn.
OwnedCsr listOf(std::span<const Edge> edges) {
    return {{},
            bufferOf(std::span(reinterpret_cast<const Vertex*>(edges.data()), 2 * edges.size()))};
}

class GraphProblem final : public Problem {
public:
    GraphProblem(OwnedCsr graph, GpuLab::HostBuffer<Vertex> labels)
        : vertexCount_(labels.size()), offsets_(std::move(graph.offsets)),
          neighbours_(std::move(graph.neighbours)), expected_(std::move(labels), vertexCount_),
          labels_(vertexCount_) {
        for (std::size_t vertex = 0; vertex < vertexCount_; ++vertex) {
            components_ += expected_.values()[vertex] == vertex ? 1 : 0;
        }
    }

    double bytesMoved() const override {
        return static_cast<double>(offsets_.values().size_bytes() +
                                   neighbours_.values().size_bytes() +
                                   expected_.values().size_bytes());
    }

    std::string preview() const override {
        const std::string counts =
            fmt::format("{} vertices, {} edges, {} component(s)", vertexCount_,
                        neighbours_.values().size() / 2, components_);
        return vertexCount_ == 0 ? counts
                                 : fmt::format("{}; vertex {} is in that of {}", counts,
                                               vertexCount_ - 1, expected_.values().back());
    }

    bool suits(std::size_t rung) const override {
        const auto run = graphRungs().at(rung).run;
        return !isList() || run == detail::threadedComponents ||
               graphRungs()[rung].info.name == tunedName;
    }

    void prepare(Processor processor) override {
        offsets_.on(processor);
        neighbours_.on(processor);
        labels_[processor].poison();
        result_[processor].poison();
    }

    void run(std::size_t rung, unsigned) override {
        const Processor where = graphRungs().at(rung).info.processor;
        GraphJob job{vertexCount_, neighbours_.values().size(), offsets_.on(where),
                     neighbours_.on(where), true};
        if (isList()) {
            job = {.vertexCount = vertexCount_,
                   .edgeCount = job.edgeCount / 2,
                   .edges = reinterpret_cast<const Edge*>(job.neighbours)};
        }
        job.labels = labels_[where].data();
        job.result = reinterpret_cast<ComponentCount*>(result_[where].data());
        graphRungs()[rung].run(job);
    }

    Verdict check(Processor processor) override {
        const std::uint64_t found = result_[processor].at(0);
        const Verdict miscounted{Verdict::Kind::WrongCount,
                                 fmt::format("expected {} components, got {}", components_, found)};
        return firstFailure({labels_[processor].compare(expected_),
                             found == components_ ? Verdict{} : miscounted,
                             result_[processor].checkGuards(), offsets_.check(processor),
                             neighbours_.check(processor)});
    }

    void upload() override {
        offsets_.upload();
        neighbours_.upload();
    }

    void download() override {
        labels_.download();
        result_.download();
    }

private:
    bool isList() const { return offsets_.values().empty(); }

    std::size_t vertexCount_;
    Input<std::uint64_t> offsets_;
    Input<Vertex> neighbours_;
    Reference<Vertex> expected_;
    std::uint64_t components_ = 0;
    Output<Vertex> labels_;
    Output<std::uint64_t> result_{sizeof(ComponentCount) / sizeof(std::uint64_t)};
};

ProblemMaker graphsOf(Shape shape, bool asList = false) {
    return [=](std::size_t vertices, std::uint64_t seed) {
        if (vertices > GpuLab::maxVertices) {
            throw GpuLab::InputError("-N is the number of vertices, and may be at most 2^32 - 1");
        }
        detail::requireHostMemory(vertices * (shape <= Shape::Rmat ? 240 : 80),
                                  "a test of " + std::to_string(vertices) + " vertices");
        const std::vector<Edge> edges = makeEdges(shape, vertices, seed);
        return std::make_unique<GraphProblem>(asList ? listOf(edges)
                                                     : symmetricCsr(edges, vertices),
                                              referenceLabels(edges, vertices));
    };
}

} // namespace

Ladder componentsLadder() {
    Ladder ladder = ladderOf("components", "CONNECTED COMPONENTS TESTS", graphRungs());
    ladder.makeProblem = graphsOf(Shape::Uniform);
    ladder.cases = [](std::size_t size) {
        return std::vector<Case>{{"uniform", size},
                                 {"R-MAT", size, graphsOf(Shape::Rmat)},
                                 {"grid", size, graphsOf(Shape::Grid)},
                                 {"roads", size, graphsOf(Shape::Road)},
                                 {"islands", size, graphsOf(Shape::Islands)},
                                 {"many components", size, graphsOf(Shape::Sparse)},
                                 {"shuffled path", size, graphsOf(Shape::Path)},
                                 {"star", size, graphsOf(Shape::Star)},
                                 {"no edges", size, graphsOf(Shape::NoEdges)},
                                 {"edge list", size, graphsOf(Shape::Uniform, true)}};
    };
    ladder.driverSize = std::size_t{1} << 18;
    ladder.emulatedSize = 2048; // Passing labels along a path takes a launch for each vertex.
    ladder.racesByDesign = true;
    ladder.benchSizes = powersOfTwo(10, 22, 3);
    ladder.unit = "vertices";
    for (const auto& [name, shape] : {std::pair<std::string, Shape>{"uniform", Shape::Uniform},
                                      {"rmat", Shape::Rmat},
                                      {"grid", Shape::Grid},
                                      {"road", Shape::Road},
                                      {"islands", Shape::Islands}}) {
        constexpr std::size_t vertices = std::size_t{1} << 24;
        ladder.headlines.push_back({.key = "components-" + name,
                                    .size = vertices,
                                    .rung = tunedName,
                                    .peers = {},
                                    .makeProblem = graphsOf(shape),
                                    .textbook = "union-find over all edges"});
        const std::string listKey =
            shape == Shape::Uniform ? "components-edges" : "components-edges-" + name;
        ladder.headlines.push_back({listKey, vertices, tunedName, {}, graphsOf(shape, true)});
    }
    return ladder;
}

} // namespace Tasks::Driver
