// libFuzzer's entry to the readers, which GPULAB_READER chooses among. An input's last byte picks
// the options. A reader may refuse the rest, and must otherwise give something consistent.
#include <cstdlib>
#include <fstream>

#include <gpulab/error.h>
#include <gpulab/files/array_file.h>
#include <gpulab/files/graph.h>
#include <gpulab/files/number_list.h>

namespace {

using namespace GpuLab::Files;

void require(bool isSo) {
    if (!isSo) {
        std::abort();
    }
}

void requireWhole(const Array& array) {
    std::size_t size = 1;
    for (const std::size_t length : array.shape) {
        size *= length;
    }
    require(size == std::visit([](const auto& values) { return values.size(); }, array.values));
}

// GPULAB_SCRATCH names a file for the readers that take a path.
std::string asFile(const std::string& bytes) {
    std::string path = std::getenv("GPULAB_SCRATCH");
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

TableOptions tableOptionsFor(unsigned choice) {
    return {static_cast<DecimalMark>(choice % 3), static_cast<DateOrder>(choice / 3 % 3),
            choice / 9 % 2 == 0,
            choice < 200 ? std::nullopt : std::optional<std::size_t>(choice % 4)};
}

void readTable(const std::string& bytes, unsigned choice) {
    const auto table = Table::open(asFile(bytes), tableOptionsFor(choice));
    Selection selection;
    for (std::size_t column = 0; column < std::min<std::size_t>(table->columns().size(), 8);
         ++column) {
        if (table->columns()[column].isText) {
            selection.label = column;
        } else {
            selection.numbers.push_back(column);
        }
    }
    if (selection.numbers.empty()) {
        return;
    }
    table->select(selection);
    for (Rows rows; table->next(rows);) {
        for (const std::vector<double>& column : rows.numbers) {
            require(column.size() == rows.lines.size());
        }
        for (const std::uint32_t label : rows.labels) {
            require(label == Rows::noLabel || label < table->labels().size());
        }
    }
}

void readGraph(const std::string& bytes, unsigned choice) {
    GraphOptions options{.hasComments = choice % 2 == 0};
    if (choice >= 200) {
        options.format = static_cast<GraphFormat>(choice % graphFormatNames.size());
    }
    const Graph graph = parseGraph(bytes, "input", options);
    for (const auto& [from, to] : graph.edges) {
        require(from < graph.ids.count && to < graph.ids.count);
    }
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string reader = std::getenv("GPULAB_READER");
    if (size == 0) {
        return -1;
    }
    const std::string bytes(data, data + size - 1);
    const unsigned choice = data[size - 1];
    try {
        if (reader == "array") { // .npy, and a table as a matrix.
            requireWhole(
                readArrayFile(asFile(bytes), tableOptionsFor(choice), choice % 7 == 6).array);
        } else if (reader == "list") {
            parseNumberList(bytes, "input", static_cast<DecimalMark>(choice % 3));
        } else if (reader == "table") {
            readTable(bytes, choice);
        } else {
            readGraph(bytes, choice);
        }
    } catch (const GpuLab::InputError&) {
        return 0;
    } catch (const GpuLab::OutOfMemoryError&) {
        return 0;
    }
    return 0;
}
