// An edge list is two cells of each row.
#include <fmt/format.h>

#include <gpulab/files/printable.h>

#include "ends.h"
#include "formats.h"

namespace GpuLab::Files {
namespace {

// KONECT's first line.
bool isKonectBanner(std::string_view line) {
    return line.starts_with("% sym ") || line.starts_with("% asym ");
}

class EdgeList {
public:
    EdgeList(Reader& reader, const GraphOptions& options)
        : reader_(reader), options_(options), layout_(reader.layout()), rows_(layout_.data),
          plan_(reader.planOfLayout()), ids_(reader.name()) {
        for (const TableColumn& column : layout_.columns) {
            names_.emplace_back(column.name);
        }
        for (const SampleRow& row : layout_.sample.rows) { // A joined file's header may name more.
            if (row.line >= layout_.dataLine && row.cells.size() > names_.size() &&
                repeatsHeader(row, layout_.header)) {
                names_ = row.cells;
            }
        }
        isKonect_ = isKonectBanner(reader.opening().text());
        hasHeader_ = layout_.hasHeader() || (layout_.isNamedByComment && namedEnds(names_));
        if (options.from.empty() != options.to.empty()) {
            throw InputError("give both --from and --to, or neither");
        }
        if (options.from.empty()) {
            chooseEnds();
        } else {
            from_ = columnNamed(options.from);
            to_ = columnNamed(options.to);
        }
        if (from_ == to_) {
            throw InputError("--from and --to are the same column");
        }
        needed_ = std::max(from_, to_) + 1;
        const auto isNoName = [](auto cell) { return integerId(cell) || isMissing(cell); };
        const auto hasIntegers = [&](const SampleRow* row) {
            return isNoName(row->cellAt(from_)) && isNoName(row->cellAt(to_));
        };
        startsWithIntegers_ = rows_.empty() || hasIntegers(rows_[0]);
        areIntegers_ = std::ranges::all_of(rows_, hasIntegers);
    }

    Graph read() {
        if (!options_.format) {
            refuseNeighbours();
            refuseListOfVertices();
        }
        if (layout_.sample.width == 1 && !options_.text.headerLine) { // No header heads one column.
            plan_ = {plan_.dialect};
        }
        Graph graph;
        reader_.scan<IdBatch>(
            plan_, [&](BlockRows& rows, IdBatch& batch) { parse(rows, batch); },
            [&](BlockRows&, IdBatch& batch) { reader_.append(graph.edges, batch.edges); });
        graph.ids = ids_.finish(graph.edges);
        graph.dropped = reader_.sighting(Sight::Missing).count;
        if (graph.edges.empty() && graph.dropped > 0) {
            reader_.refuse(layout_.dataLine,
                           fmt::format("no row has both of columns {} and {}; choose the ends with "
                                       "--from and --to",
                                       from_ + 1, to_ + 1));
        }
        checkComments(graph);
        reader_.noteSighting(Sight::Name,
                             "{0} is no plain integer, so it is read as a vertex's name");
        reader_.noteSighting(Sight::Grouped, decimalIdNote);
        noteUnused();
        doubtNames(graph);
        doubtFirstRow(graph);
        doubtLaterRows(graph);
        return graph;
    }

private:
    std::size_t columnNamed(const std::string& wanted) const {
        const auto named = std::ranges::find(names_, foldName(tidyText(wanted)), foldName);
        if (named != names_.end()) {
            return static_cast<std::size_t>(named - names_.begin());
        }
        if (const std::optional<std::int64_t> position = integerId(wanted); position > 0) {
            return static_cast<std::size_t>(*position - 1);
        }
        std::string known;
        for (const std::string_view name : names_) {
            known += (known.empty() ? "; it has: " : ", ") + printable(name);
        }
        throw InputError("no column " + quote(wanted) + " in " + reader_.name() +
                         (hasHeader_ ? known : ", which has no header; give a position from 1"));
    }

    void chooseEnds() {
        constexpr std::array indexNames{"rownames", "index", "id", "row", "unnamed: 0"};
        const bool hasMore = hasHeader_ && names_.size() > 2;
        const auto named = hasHeader_ ? namedEnds(names_) : std::nullopt;
        const auto hasThree = [](const SampleRow* row) { return row->usedWidth() > 2; };
        const bool isCounted =
            rows_.size() > 1 && startsWithCount(rows_) && std::ranges::all_of(rows_, hasThree);
        std::vector<std::string_view> others = names_; // They may name another pair.
        if (named) {
            std::tie(from_, to_) = *named;
            others[from_] = others[to_] = "";
        } else if (hasMore &&
                   (names_[0].empty() ||
                    (isCounted && std::ranges::count(indexNames, foldName(names_[0])) > 0))) {
            from_ = 1;
            to_ = 2;
        } else if (!rows_.empty() && std::ranges::all_of(rows_, [](const SampleRow* row) {
                       return row->cells.size() > 2 && isArrow(row->cells[1]);
                   })) {
            to_ = 2;
            return;
        }
        if (from_ + to_ > 1 || (hasMore && (!named || namedEnds(others)))) {
            reader_.note("the ends are the columns " + quote(names_[from_]) + " and " +
                         quote(names_[to_]) + "; --from and --to change that");
        }
    }

    // Ends such as "2,3", "[2, 3]", "b;" and "a:" would pass for names.
    void refuseNeighbours() const {
        const auto isMarked = [&](const SampleRow* row) {
            const std::string_view from = row->cellAt(from_);
            const std::string_view to = row->cellAt(to_);
            return from.ends_with(':') || to.ends_with(';') || to.ends_with(',') ||
                   (to.starts_with('[') && to.ends_with(']') && !from.starts_with('['));
        };
        const bool areAllMarked = std::ranges::all_of(rows_, isMarked);
        for (const SampleRow* row : rows_) {
            const std::string_view to = row->cellAt(to_);
            if (areAllMarked ||
                (to.find_first_of(",;|[ ") != nowhere && isMadeOf(to, "0123456789,;|[] ") &&
                 integerId(row->cellAt(from_)))) {
                reader_.refuse(*row,
                               " has a mark that is no separator here. For an adjacency list, part "
                               "all cells with one separator and pass --format adjacency; --format "
                               "edges takes the mark as part of a name");
            }
        }
    }

    // As in TGF: rows of an id and its label, and then rows of two ids.
    void refuseListOfVertices() const {
        const auto isLabelled = [&](const SampleRow* row) {
            return row->cells.size() > 1 && integerId(row->cells[0]) &&
                   row->kinds[1] == CellKind::Word;
        };
        const auto isPair = [](const SampleRow* row) {
            return integerId(row->cells[0]) && integerId(row->cellAt(1));
        };
        const auto edges = std::ranges::find_if_not(rows_, isLabelled);
        if (!hasHeader_ && options_.from.empty() && edges - rows_.begin() > 1 &&
            edges != rows_.end() && std::all_of(edges, rows_.end(), isPair)) {
            const std::uint32_t last = (*(edges - 1))->line;
            reader_.refuse(
                last, fmt::format("the rows down to here look like a list of vertices; --header "
                                  "{} skips them, and --format edges reads them as edges",
                                  last));
        }
    }

    void checkWidth(const Row& row, const BlockRows& rows) const {
        if (row.cells.size() < needed_) {
            rows.refuse(fmt::format("{} has no column {}, and so is no edge; the file may be cut "
                                    "short, or an adjacency list, which --format adjacency reads",
                                    quote(row.text), needed_));
        }
        const std::size_t usual = layout_.usedWidth;
        const bool isExplained =
            isKonect_ || (usual == 2 && row.cells.size() == 3 && row.cells[2].starts_with('{')) ||
            (hasHeader_ && std::max(row.usedWidth(), usual) <= names_.size());
        const bool isTold = options_.format || !options_.from.empty();
        if (!isExplained && !isTold && (row.usedWidth() > usual || row.cells.size() < usual)) {
            rows.refuse(fmt::format(
                "{} has {} cells, and most rows have {}. For an adjacency list pass --format "
                "adjacency, and for the first two cells of each row --format edges; names that "
                "hold the separator need quotes, and a title needs a # or --header",
                quote(row.text), row.usedWidth(), usual));
        }
    }

    // Among names, NA may be one, and so may #WOW! where there are hashtags.
    bool isNoEnd(const Row& row, const std::string_view& cell) const {
        if (cell.empty() || isDigit(cell[0])) {
            return cell.empty();
        }
        return areIntegers_
                   ? isMissing(cell) && !(row.isQuoted(cell) && isWord(cell, "na"))
                   : cell[0] == '#' && isSheetError(cell) &&
                         (options_.text.hasComments || cell.find_first_of("!?") == nowhere);
    }

    void parse(BlockRows& rows, IdBatch& batch) {
        batch.clear();
        const std::size_t usual = std::max(layout_.usedWidth, needed_);
        while (const Row* row = rows.next()) {
            const std::vector<std::string_view>& cells = row->cells;
            if (cells.size() != usual) {
                checkWidth(*row, rows);
            }
            if (isNoEnd(*row, cells[from_]) || isNoEnd(*row, cells[to_])) {
                rows.sight(Sight::Missing, "");
                continue;
            }
            for (const std::size_t end : {from_, to_}) {
                if (!addEnd(*row, cells[end], options_.text.mark, rows, batch) &&
                    startsWithIntegers_) {
                    rows.sight(Sight::Name, cells[end]);
                }
            }
            for (std::size_t i = 0; cells.size() > 2 && i < cells.size(); ++i) {
                const bool isNamed =
                    hasHeader_ && i < names_.size() && (i == 0 || !names_[i].empty());
                if (i != from_ && i != to_ && !isNamed && !cells[i].empty()) {
                    rows.sight(Sight::Unused, cells[i]);
                    break;
                }
            }
        }
        ids_.lookUp(batch);
    }

    // SNAP and KONECT count the edges in a comment. KONECT also says whether the ends have ids of
    // their own.
    void checkComments(const Graph& graph) const {
        std::string_view previous;
        for (const SampleRow& row : layout_.sample.rows) {
            if (!row.isFiller() || options_.format) {
                return;
            }
            const std::string_view line = trim(row.text);
            const std::size_t snap = line.starts_with("# Nodes: ") ? line.find("Edges: ") : nowhere;
            const std::string_view rest = snap != nowhere ? line.substr(snap + 7)
                                          : isKonectBanner(previous) && line.starts_with("% ")
                                              ? line.substr(2)
                                              : "";
            if (const auto declared = leadingInteger(rest);
                declared > graph.edges.size() + graph.dropped) {
                reader_.refuse(row.line,
                               fmt::format("the file is cut short: this comment counts {} edges, "
                                           "and there are {}; --format edges reads it anyway",
                                           declared, graph.edges.size()));
            }
            if (line.starts_with("% bip ")) {
                reader_.refuse(row.line, "in a bipartite file of KONECT's, the same id on the left "
                                         "and on the right is two vertices; give the sides "
                                         "different ids, or take them as one with --format edges");
            }
            previous = line;
        }
    }

    // It names another format only if the first unused cell could be a vertex.
    void noteUnused() {
        const std::string& cell = reader_.sighting(Sight::Unused).example;
        const bool isId = std::ranges::all_of(cell, isDigit);
        const bool isWeight = isKonect_ || cell.starts_with('{') || (!isId && isNumber(cell));
        reader_.noteSighting(
            Sight::Unused,
            fmt::format(
                "the ends are the columns {} and {}, and {{1}} row(s) have more, such as "
                "{{0}}; --from and --to choose others{}{}",
                from_ + 1, to_ + 1,
                isWeight || isId ? "" : ", --format sif reads a source, an interaction and targets",
                isWeight ? "" : ", and --format adjacency takes them all"));
    }

    void doubtNames(const Graph& graph) {
        const std::vector<std::string>& names = graph.ids.names;
        const auto isOdd = [](auto& name) {
            return (name.size() <= 4 || name[0] == '#') && isMissing(name);
        };
        if (const auto odd = std::ranges::find_if(names, isOdd); odd != names.end()) {
            reader_.note("among names, " + quote(*odd) +
                         " is a vertex like any other; a missing one is an empty cell");
        }
        if (!layout_.header.empty() && needed_ <= names_.size() && !names.empty() &&
            graph.ids.find(names_[from_]) && graph.ids.find(names_[to_])) {
            reader_.note(quote(names_[from_]) + " and " + quote(names_[to_]) +
                         " are the header's names, and vertices too; if it is an edge, pass "
                         "--header 0");
        }
    }

    // A first row that may be no edge: two names that occur nowhere else, or, as exercises have it,
    // the numbers of vertices and of edges.
    void doubtFirstRow(const Graph& graph) {
        if (graph.edges.size() < 2 || hasHeader_ || options_.text.headerLine || rows_.empty()) {
            return;
        }
        const Edge first = graph.edges.front();
        const auto others = std::span(graph.edges).subspan(1);
        const auto meetsFirst = [&](const Edge& edge) {
            const bool isSame = edge.from == first.from && edge.to == first.to; // In joined files.
            return !isSame && (edge.from == first.from || edge.from == first.to ||
                               edge.to == first.from || edge.to == first.to);
        };
        const auto isWithin = [&](const Edge& edge) {
            return std::max(edge.from, edge.to) <= first.from;
        };
        const bool areNames = graph.ids.areNames();
        if (areNames ? !startsWithIntegers_ && std::ranges::none_of(others, meetsFirst)
                     : graph.ids.numberOf(first.to) == std::ssize(others) &&
                           std::ranges::all_of(others, isWithin)) {
            reader_.note(fmt::format("took {} as an edge; if it {}, skip it with --header {}",
                                     quote(rows_[0]->text),
                                     areNames ? "is a header" : "counts the vertices and edges",
                                     rows_[0]->line),
                         rows_[0]->line);
        }
    }

    // Another header, as in joined files, or neighbours in one cell, as in "b,c".
    void doubtLaterRows(const Graph& graph) {
        const std::vector<std::string>& names = graph.ids.names;
        if (names.empty()) {
            return;
        }
        for (const SampleRow* row : rows_) {
            if (const auto ends = namedEnds(row->cells)) {
                const auto named = namedEnds(names_);
                if (named && !options_.format &&
                    isWord(row->cells[ends->first], names_[named->first]) &&
                    std::minmax(ends->first, ends->second) !=
                        std::minmax(named->first, named->second)) {
                    reader_.refuse(
                        *row, " looks like a header with the ends in other columns; give each part "
                              "the same columns, or read it as an edge with --format edges");
                }
                reader_.note("took " + quote(row->text) +
                                 " as an edge, though it looks like a header",
                             row->line);
                return;
            }
            const std::string_view to = row->cellAt(to_);
            if (const std::size_t cut = to.find_first_of(",;|");
                cut != nowhere && (graph.ids.find(to.substr(0, cut)) ||
                                   graph.ids.find(to.substr(to.find_last_of(",;|") + 1)))) {
                reader_.note("took " + quote(to) +
                                 " as one vertex; if it lists neighbours, part all cells with one "
                                 "separator and pass --format adjacency",
                             row->line);
                return;
            }
        }
        // Past the first rows, only the names tell.
        const auto isEndWord = [](const std::string& name) {
            constexpr std::array<std::string_view, 6> words{"source", "target", "from",
                                                            "to",     "src",    "dst"};
            return std::ranges::any_of(words, [&](auto word) { return isWord(name, word); });
        };
        if (const auto word = std::ranges::find_if(names, isEndWord); word != names.end()) {
            reader_.note(quote(*word) + " is a vertex; if it is from a joined file's header, give "
                                        "each part the same header");
        }
    }

    Reader& reader_;
    const GraphOptions& options_;
    const Layout& layout_;
    const std::vector<const SampleRow*>& rows_;
    Plan plan_;
    IdTable ids_;
    std::vector<std::string_view> names_;
    bool hasHeader_ = false;
    bool isKonect_ = false; // Its weights and times are optional.
    std::size_t from_ = 0;
    std::size_t to_ = 1;
    std::size_t needed_ = 2;
    bool startsWithIntegers_ = true;
    bool areIntegers_ = true;
};

} // namespace

Graph readEdgeList(Reader& reader, const GraphOptions& options) {
    return EdgeList(reader, options).read();
}

} // namespace GpuLab::Files
