// libFuzzer's entry to the readers, which GPULAB_READER chooses among. An input's last byte picks
// the options. A reader may refuse the rest, and must otherwise give something consistent.
#include <algorithm>
#include <cstdlib>

#include <gpulab/error.h>
#include <gpulab/files/array_file.h>
#include <gpulab/files/graph.h>
#include <gpulab/files/number_list.h>
#include <gpulab/files/table.h>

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
    require(size == sizeOf(array.values));
}

TextOptions optionsFor(unsigned choice) {
    return {static_cast<DecimalMark>(choice % 3), static_cast<DateOrder>(choice / 3 % 3),
            choice / 9 % 2 == 0,
            choice < 200 ? std::nullopt : std::optional<std::size_t>(choice % 4),
            choice / 18 % 4 < 3 ? std::nullopt : std::optional("\t ,;|"[choice % 5])};
}

void readTable(InputFile file, unsigned choice) {
    const auto table = Table::open(std::move(file), optionsFor(choice));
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
    std::uint64_t lastLine = 0;
    table->read(selection, [&](const Rows& rows) {
        for (const std::vector<double>& column : rows.numbers) {
            require(column.size() == rows.lines.size());
        }
        for (const std::uint32_t label : rows.labels) {
            require(label == Rows::noLabel || label < table->labels().size());
        }
        require(rows.lineOf(0) > lastLine);
        lastLine = rows.lineOf(rows.lines.size() - 1);
    });
}

void readAnyGraph(InputFile file, unsigned choice) {
    GraphOptions options{.text = optionsFor(choice)};
    if (choice % 2 == 1) {
        options.format = static_cast<GraphFormat>(choice / 2 % graphFormatNames.size());
    } else if (choice % 16 == 2) {
        options.from = "3";
        options.to = "1";
    }
    const Graph graph = readGraph(std::move(file), options);
    for (const auto& [from, to] : graph.edges) {
        require(from < graph.ids.count && to < graph.ids.count);
    }
    require(std::ranges::is_sorted(graph.ids.numbers));
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const std::string reader = std::getenv("GPULAB_READER");
    if (size == 0) {
        return -1;
    }
    InputFile file("input", std::string(data, data + size - 1));
    const unsigned choice = data[size - 1];
    try {
        if (reader == "array") { // .npy, and a table as a matrix.
            requireWhole(readArrayFile(std::move(file), optionsFor(choice), choice % 7 == 6).array);
        } else if (reader == "list") {
            readNumberList(std::move(file), optionsFor(choice));
        } else if (reader == "table") {
            readTable(std::move(file), choice);
        } else {
            readAnyGraph(std::move(file), choice);
        }
    } catch (const GpuLab::InputError&) {
        return 0;
    } catch (const GpuLab::OutOfMemoryError&) {
        return 0;
    }
    return 0;
}
