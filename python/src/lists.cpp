// Projects 2 and 4: scan, compaction, sort and components. Python has allocated the outputs, with
// the input's library, and has signed integers where these calls have unsigned ones.
#include <stream_compaction/stream_compaction.h>
#include <tasks/components.h>

#include "binding.h"

namespace Bindings {
namespace {

// Calls work(place, in, out) with the arrays as numbers of their type.
template <class Work>
void onNumbers(const Input& in, const Output& out, const Where& where, Work work) {
    withType<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>(
        in, [&]<class T>(T) {
            runAt(where, in.size(), [&]<class Place>(Place place) {
                work(place, Place::template view<const T>(in), Place::template view<T>(out));
            });
        });
}

void scan(const Input& values, const Output& sums, bool inclusive, const Where& where) {
    onNumbers(values, sums, where, [&](auto place, auto in, auto out) {
        inclusive ? StreamCompaction::inclusiveScan(in, out, place.where)
                  : StreamCompaction::exclusiveScan(in, out, place.where);
    });
}

void compact(const Input& values, const Output& kept, const Output& count, const Where& where) {
    onNumbers(values, kept, where, [&]<class Place>(Place place, auto in, auto out) {
        const auto number = Place::template view<std::uint64_t>(count);
        if constexpr (Place::isGpu) {
            StreamCompaction::compact(in, out, number, place.where);
        } else {
            number[0] = StreamCompaction::compact(in, out, place.where);
        }
    });
}

void sort(const Input& keys, const Output& sorted, const std::optional<Output>& indices,
          const Where& where) {
    onNumbers(keys, sorted, where, [&]<class Place>(Place place, auto in, auto out) {
        if (indices) {
            const auto values = Place::template view<std::int64_t>(*indices);
            StreamCompaction::sortPairs(in, out, values, values, place.where);
        } else {
            StreamCompaction::sortKeys(in, out, place.where);
        }
    });
}

// Without offsets, `ends` are an edge list.
void components(const Input& ends, const std::optional<Input>& offsets, const Output& labels,
                const Output& result, const Where& where) {
    runAt(where, ends.size() + labels.size(), [&]<class Place>(Place place) {
        const auto label = [&](const auto& graph) {
            const auto out = Place::template view<Tasks::Vertex>(labels);
            const auto count = Place::template view<Tasks::ComponentCount>(result);
            if constexpr (Place::isGpu) {
                Tasks::components(graph, out, count, place.where);
            } else {
                count[0] = {Tasks::components(graph, out, place.where)};
            }
        };
        using Csr = std::conditional_t<Place::isGpu, Tasks::DeviceCsr, Tasks::Csr>;
        offsets ? label(Csr{Place::template view<const std::uint64_t>(*offsets),
                            Place::template view<const Tasks::Vertex>(ends)})
                : label(Place::template view<const Tasks::Edge>(ends));
    });
}

} // namespace

void bindLists(nanobind::module_& module) {
    module.def("scan", scan);
    module.def("compact", compact);
    module.def("sort", sort, arg(), arg(), arg().none(), arg());
    module.def("components", components, arg(), arg().none(), arg(), arg(), arg());
}

} // namespace Bindings
