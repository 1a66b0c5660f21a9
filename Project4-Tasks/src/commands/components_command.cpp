// `tasks components`.
#include <algorithm>
#include <memory>

#include <fmt/format.h>

#include <gpulab/files/csv.h>
#include <gpulab/files/file.h>
#include <gpulab/files/graph.h>
#include <gpulab/files/output.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>
#include <tasks/components.h>

#include "commands/commands.h"

namespace Tasks::Driver {
namespace {

using namespace GpuLab;
using Files::graphFormatNames;
using Files::printable;
using Harness::Json;

struct GraphArguments {
    std::string path;
    std::string vertex;
    std::string output;
    std::string format;
    Harness::TextFlags text;
    Files::GraphOptions reading;
};

struct Partition {
    Files::Graph graph;
    std::vector<Vertex> labels;
    std::vector<Vertex> sizes; // By label.
    std::uint64_t count = 0;
    Vertex largest = 0; // Its label.
    std::optional<Vertex> asked;

    std::size_t largestSize() const { return sizes.empty() ? 0 : sizes[largest]; }
    std::string shown(Vertex vertex) const { return printable(graph.ids.textOf(vertex)); }
    const char* format() const {
        return graphFormatNames.at(static_cast<std::size_t>(graph.format));
    }
};

Files::Graph readGraph(const GraphArguments& arguments) {
    Files::GraphOptions reading = arguments.reading;
    reading.text = arguments.text.options();
    if (!arguments.format.empty()) {
        reading.format = static_cast<Files::GraphFormat>(
            std::ranges::find(graphFormatNames, arguments.format) - graphFormatNames.begin());
    }
    return Files::readGraph(Files::InputFile(arguments.path), reading);
}

Vertex vertexNamed(const Files::VertexIds& ids, const GraphArguments& arguments) {
    const std::optional<Vertex> vertex = ids.find(arguments.vertex);
    if (!vertex) {
        throw InputError(fmt::format(
            "no vertex \"{}\" in {}; {}", printable(arguments.vertex),
            Files::displayName(arguments.path),
            ids.count == 0
                ? "it has none"
                : fmt::format("its {} vertices run from {} to {}", ids.count,
                              printable(ids.textOf(0)),
                              printable(ids.textOf(static_cast<Vertex>(ids.count - 1))))));
    }
    return *vertex;
}

std::string csvOf(const Partition& found) {
    const Files::VertexIds& ids = found.graph.ids;
    fmt::memory_buffer text;
    text.append(std::string_view("vertex,component\n"));
    for (Vertex vertex = 0; vertex < ids.count; ++vertex) {
        const Vertex label = found.labels[vertex];
        if (ids.areNames()) {
            fmt::format_to(fmt::appender(text), "{},{}\n", Files::csvText(ids.names[vertex]),
                           Files::csvText(ids.names[label]));
        } else {
            fmt::format_to(fmt::appender(text), "{},{}\n", ids.numberOf(vertex),
                           ids.numberOf(label));
        }
    }
    return fmt::to_string(text);
}

std::string jsonOf(const Partition& found, Device device) {
    const Files::VertexIds& ids = found.graph.ids;
    Json json{{"vertices", ids.count},
              {"edges", found.graph.edges.size()},
              {"components", found.count},
              {"largest", found.largestSize()},
              {"dropped", found.graph.dropped},
              {"skipped", Harness::skippedJson(found.graph.account.skipped)},
              {"format", found.format()},
              {"device", nameOf(device)}};
    if (found.asked) {
        const Vertex label = found.labels[*found.asked];
        json["component"] = ids.areNames() ? Json(ids.names[label]) : Json(ids.numberOf(label));
        json["component_size"] = found.sizes[label];
    }
    return Harness::toText(json);
}

std::string summaryOf(const Partition& found) {
    const Files::Graph& graph = found.graph;
    std::string text =
        fmt::format("{} vertices and {} edges, read as {}{}\n{} component(s)", graph.ids.count,
                    graph.edges.size(), found.format(),
                    graph.dropped > 0
                        ? fmt::format(" ({} more rows dropped for a missing value)", graph.dropped)
                        : "",
                    found.count);
    if (found.count > 0) {
        text += fmt::format("; the largest is that of vertex {}, with {} vertices",
                            found.shown(found.largest), found.largestSize());
    }
    if (found.asked) {
        const Vertex label = found.labels[*found.asked];
        text += fmt::format("\nvertex {} is in the component of vertex {}, with {} vertices",
                            found.shown(*found.asked), found.shown(label), found.sizes[label]);
    }
    return text + "\n";
}

void runComponents(const GraphArguments& arguments, const Harness::Options& options) {
    Harness::checkOutputFlag(arguments.output, arguments.path, options);
    Partition found;
    found.graph = readGraph(arguments);
    Harness::printNotes(found.graph.account, options);
    Harness::printSkipped(Files::displayName(arguments.path), found.graph.account.skipped,
                          found.graph.dropped, options);
    if (found.graph.ids.count == 0) {
        Harness::note(options,
                      Files::displayName(arguments.path) + " holds no edges and no vertices");
    }
    if (!arguments.vertex.empty()) {
        found.asked = vertexNamed(found.graph.ids, arguments);
    }
    found.labels.resize(found.graph.ids.count);
    found.count = components(found.graph.edges, found.labels, options.device);
    found.sizes.resize(found.labels.size());
    for (const Vertex label : found.labels) {
        ++found.sizes[label];
    }
    found.largest =
        static_cast<Vertex>(std::ranges::max_element(found.sizes) - found.sizes.begin());

    if (!arguments.output.empty()) {
        Files::writeFile(arguments.output, csvOf(found));
    }
    if (!Harness::isStandardOutput(arguments.output)) {
        Files::writeStandardOutput(options.json ? jsonOf(found, options.device) : summaryOf(found));
    }
}

} // namespace

Harness::Command componentsCommand() {
    return Harness::commandOf<GraphArguments>(
        "components", "The connected components of a graph",
        [](GraphArguments& arguments, Harness::Arguments& declared) {
            declared.positional("FILE", arguments.path,
                                "An edge list, an adjacency list or matrix, Matrix Market, DIMACS, "
                                "METIS or SIF; - is standard input");
            declared.option("--vertex", arguments.vertex, "Also tell this vertex's component", {});
            declared.option("-o,--output", arguments.output, "Write each vertex's component as CSV",
                            {});
            declared.option("--format", arguments.format,
                            "The format, where the content leaves it in doubt",
                            {graphFormatNames.begin(), graphFormatNames.end()});
            declared.option("--from", arguments.reading.from,
                            "An edge list's column of one end: a name, or a position from 1", {});
            declared.option("--to", arguments.reading.to, "That of the other end", {});
            arguments.text.declare(declared);
        },
        runComponents);
}

} // namespace Tasks::Driver
