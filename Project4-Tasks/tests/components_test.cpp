#include <gpulab/detail/scratch.h>

#include "driver/graphs.h"
#include "driver/ladders.h"
#include <gpulab/testing/walk.h>

namespace Tasks::Driver {
namespace {

using GpuLab::InputError;

using Labels = std::vector<Vertex>;
using Offsets = std::vector<std::uint64_t>;

Labels labelsByReference(std::span<const Edge> edges, std::size_t vertexCount) {
    const auto labels = referenceLabels(edges, vertexCount);
    return {labels.data(), labels.data() + vertexCount};
}

TEST(GraphReference, MatchesAGraphWorkedByHand) {
    const std::vector<Edge> edges{{5, 3}, {6, 6}, {1, 4}, {3, 5}, {4, 7}, {5, 0}};
    EXPECT_EQ(labelsByReference(edges, 8), (Labels{0, 1, 2, 0, 1, 0, 6, 1}));
    const OwnedCsr graph = symmetricCsr(edges, 8);
    EXPECT_TRUE(std::ranges::equal(graph.offsets.span(), Offsets{0, 1, 2, 2, 4, 6, 9, 11, 12}));
    EXPECT_TRUE(
        std::ranges::equal(graph.neighbours.span(), Labels{5, 4, 5, 5, 1, 7, 0, 3, 3, 6, 6, 4}));
}

class Components : public GpuLab::Testing::DeviceTest {};
GPULAB_ON_BOTH_DEVICES(Components);

TEST_P(Components, EveryRungLabelsSmallGraphsOfEveryShape) {
    for (const std::size_t size : {0, 1, 2, 33, 257, 2500}) {
        EXPECT_TRUE(allCasesPass(componentsLadder(), size, GetParam()));
    }
}

// Each edge is listed at one end only, so none may be skipped. One vertex has many pieces.
TEST_P(Components, SmallDirectedGraphsAndEdgeListsGiveTheSameLabels) {
    constexpr std::size_t size = 3000;
    for (const Shape shape :
         {Shape::Sparse, Shape::Uniform, Shape::Rmat, Shape::Path, Shape::Star, Shape::NoEdges}) {
        std::vector<Edge> edges = makeEdges(shape, size, 2);
        const Labels expected = labelsByReference(edges, size);
        Labels labels(size, 7);
        const std::uint64_t count = components(edges, labels, GetParam());
        EXPECT_EQ(labels, expected);

        std::ranges::stable_sort(edges, {}, &Edge::from);
        Offsets offsets(size + 1);
        for (std::size_t vertex = 0; vertex <= size; ++vertex) {
            offsets[vertex] = static_cast<std::uint64_t>(
                std::ranges::lower_bound(edges, vertex, {}, &Edge::from) - edges.begin());
        }
        Labels neighbours(edges.size());
        std::ranges::transform(edges, neighbours.begin(), &Edge::to);
        labels.assign(size, 7);
        EXPECT_EQ(components({offsets, neighbours}, labels, GetParam()), count);
        EXPECT_EQ(labels, expected);
    }
    EXPECT_EQ(components(std::span<const Edge>(), {}, GetParam()), 0U);
    EXPECT_EQ(components({Offsets{0}, {}}, {}, GetParam()), 0U);
}

TEST_P(Components, SmallGraphWithMoreRepeatedEdgesThanRoomForPieces) {
    Labels neighbours(9000, 1);
    neighbours[5000] = 3;
    Labels labels(4);
    EXPECT_EQ(components({Offsets{0, 0, 0, 9000, 9000}, neighbours}, labels, GetParam()), 2U);
    EXPECT_EQ(labels, (Labels{0, 1, 1, 1}));
}

// The sample finds one of them, and the marks must not spread to the others.
TEST_P(Components, SmallEdgeListOfSeveralDenseComponentsKeepsThemApart) {
    constexpr Vertex each = 700;
    constexpr Vertex parts = 3;
    std::vector<Edge> edges;
    for (const Edge edge : makeEdges(Shape::Uniform, each, 5)) {
        for (Vertex part = 0; part < parts; ++part) {
            edges.push_back({edge.from * parts + part, edge.to * parts + part});
        }
    }
    Labels labels(std::size_t{each} * parts + 5);
    EXPECT_EQ(components(edges, labels, GetParam()), parts + 5);
    EXPECT_EQ(labels, labelsByReference(edges, labels.size()));
}

// Many chunks of edges, with roots that all the threads want at once.
TEST_P(Components, ThreadsThatContendLoseNoUnion) {
    for (const auto& [shape, size] :
         {std::pair{Shape::Star, 1U << 20}, {Shape::Sparse, 1U << 21}}) {
        std::vector<Edge> edges = makeEdges(shape, size, 4);
        std::ranges::reverse(edges); // The star's root then changes with every edge.
        Labels labels(size);
        components(edges, labels, GetParam());
        EXPECT_TRUE(labels == labelsByReference(edges, size));
    }
}

TEST_P(Components, EveryRungFollowsALongShuffledPath) {
    const Ladder ladder = componentsLadder();
    // The GPU's run also has the CPU's rungs at the full size, which would slow every other run.
    const bool isFull = GetParam() == GpuLab::Device::Gpu;
    const std::vector<Case> cases = ladder.cases(isFull ? 10'000'000 : 300'000);
    const Case& path = *std::ranges::find(cases, "shuffled path", &Case::name);
    const auto problem = path.makeProblem(path.size, 3);
    EXPECT_TRUE(allRungsPass(ladder, *problem, GpuLab::Device::Cpu));
    EXPECT_TRUE(!isFull || allRungsPass(ladder, *problem, GetParam()));
}

TEST(ComponentsCall, SaysWhereTheGraphIsWrong) {
    Labels labels(3);
    const auto refuses = [&](const Offsets& offsets, const Labels& neighbours, const char* cause) {
        EXPECT_TRUE(
            throwsWith<InputError>([&] { components({offsets, neighbours}, labels); }, cause));
    };
    refuses({0, 1, 2}, {0, 0}, "one more offset than labels");
    refuses({0, 1, 2, 3}, {0, 0}, "from 0 to the number of neighbours");
    refuses({0, 2, 1, 2}, {0, 0}, "fall after offsets[1]");
    refuses({0, 1, 2, 2}, {0, 3}, "neighbours[1] has vertex 3");
    EXPECT_TRUE(throwsWith<InputError>(
        [&] { components(std::vector<Edge>{{0, 1}, {9, 1}}, labels); }, "edges[1] has vertex 9"));
}

class DeviceComponents : public GpuLab::Testing::GpuTest {};

TEST_F(DeviceComponents, SmallBadGraphsAreReportedAndNotFollowed) {
    GpuLab::DeviceBuffer<Vertex> labels(3);
    GpuLab::DeviceBuffer<ComponentCount> result(1);
    const auto isBad = [&](const Offsets& offsets, const Labels& neighbours) {
        components({GpuLab::toGpu(offsets).span(), GpuLab::toGpu(neighbours).span()}, labels.span(),
                   result.span());
        return GpuLab::toHost(result).front().metBadInput;
    };
    EXPECT_TRUE(isBad({0, 3, 3, 3}, {1, 1, 4'000'000'000}));
    EXPECT_TRUE(isBad({0, 1, 1ULL << 40, 2}, {1, 1}));
    EXPECT_FALSE(isBad({0, 1, 2, 2}, {1, 1}));
    components(GpuLab::toGpu(std::vector<Edge>{{2, 1}, {0, 3}}).span(), labels.span(),
               result.span());
    EXPECT_TRUE(GpuLab::toHost(result).front().metBadInput);
    EXPECT_EQ(GpuLab::toHost(labels), (Labels{0, 1, 1}));
}

// Vertex 1 has 2^32 edges to vertex 0, and vertex 3 one after those.
TEST_F(DeviceComponents, TakeMoreThanTwoToThe32EdgesInFewBytesAVertex) {
    constexpr std::uint64_t many = 1ULL << 32;
    constexpr std::size_t size = 1 << 23;
    GpuLab::DeviceBuffer<Vertex> neighbours(many + 1);
    GpuLab::fillBytes(neighbours, 0);
    GpuLab::upload(Labels{2}, neighbours.span().subspan(many, 1));
    Offsets offsets{0, 0, many, many};
    offsets.resize(size + 1, many + 1);
    const auto onGpu = GpuLab::toGpu(offsets);
    GpuLab::DeviceBuffer<Vertex> labels(size);
    GpuLab::DeviceBuffer<ComponentCount> result(1);
    GpuLab::detail::takeScratchPeak();
    components({onGpu.span(), neighbours.span()}, labels.span(), result.span());
    EXPECT_LE(GpuLab::detail::takeScratchPeak() + labels.span().sizeBytes(), 13 * size);
    EXPECT_EQ(GpuLab::toHost(labels.span().first(5)), (Labels{0, 0, 2, 2, 4}));
    EXPECT_EQ(GpuLab::toHost(result).front().components, size - 2);
}

} // namespace
} // namespace Tasks::Driver
