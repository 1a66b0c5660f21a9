// `tasks sum` and `tasks add`.
#include <algorithm>
#include <cmath>
#include <memory>

#include <fmt/ranges.h>

#include <gpulab/files/file.h>
#include <gpulab/files/npy.h>
#include <gpulab/files/number_list.h>
#include <gpulab/files/output.h>
#include <gpulab/harness/file_flags.h>
#include <gpulab/harness/json.h>
#include <tasks/sum.h>

#include "commands/commands.h"
#include "sum/rungs.h"

namespace Tasks::Driver {
namespace {

using namespace GpuLab;
using Harness::Json;

// The types that the library adds.
using Numbers = std::variant<std::vector<std::int32_t>, std::vector<std::int64_t>,
                             std::vector<float>, std::vector<double>>;

struct Addends {
    std::string name;
    Numbers values;
    std::vector<std::size_t> shape;
    Files::SkippedLines skipped{};
};

struct ArrayArguments {
    std::string first;
    std::string second;
    std::string output;
    Harness::TextFlags text;
};

// Small integers become int32, and unsigned ones of 32 or 64 bits int64.
template <class T>
Numbers widened(std::vector<T>& values, const std::string& name) {
    if constexpr (Number<T>) {
        return std::move(values);
    } else if constexpr (Files::isComplex<T>) {
        throw InputError(name + ": the array is complex; save its real and imaginary parts apart");
    } else {
        if constexpr (sizeof(T) == 8) {
            if (const auto large =
                    std::ranges::find_if(values, [](T value) { return value > INT64_MAX; });
                large != values.end()) {
                throw InputError(
                    fmt::format("{}: {} overflows a signed 64-bit integer", name, *large));
            }
        }
        return std::vector<std::conditional_t<sizeof(T) < 4, std::int32_t, std::int64_t>>(
            values.begin(), values.end());
    }
}

Numbers widened(Files::Values& values, const std::string& name) {
    return std::visit([&](auto& each) { return widened(each, name); }, values);
}

void printAccount(const std::string& name, const Files::NumberList& list,
                  const Harness::Options& options) {
    Harness::printNotes(list.account, options);
    Harness::printSkipped(name, list.account.skipped, list.dropped, options);
}

Addends readAddends(const std::string& path, const ArrayArguments& arguments,
                    const Harness::Options& options) {
    Files::InputFile file(path);
    const std::string name = file.name();
    if (Files::isNpy(file)) {
        Files::Array array = Files::readNpy(std::move(file));
        return {name, widened(array.values, name), array.shape};
    }
    Files::NumberList list = Files::readNumberList(std::move(file), arguments.text.options());
    if (list.dropped > 0) {
        throw InputError(fmt::format(
            "{}:{}: {} value(s) are missing, so the rest would not line up; fill them in", name,
            list.firstDroppedLine, list.dropped));
    }
    printAccount(name, list, options);
    const std::size_t size = Files::sizeOf(list.values);
    return {name, widened(list.values, name), {size}, list.account.skipped};
}

struct Total {
    std::size_t count;
    std::string text;
    Json json;
};

Total totalOf(const Numbers& numbers, Device device) {
    return std::visit(
        [&](const auto& values) {
            const auto total = sum(values, device);
            return Total{values.size(), fmt::format("{}", total), total};
        },
        numbers);
}

// The sum of a file's pieces. Integers are exact until the end, even if floats follow them.
class RunningSum {
public:
    explicit RunningSum(std::string name) : name_(std::move(name)) {}

    void add(Files::Values& piece) {
        count_ += Files::sizeOf(piece);
        std::visit(
            [&]<class T>(std::vector<T>& values) {
                if constexpr (Number<T>) {
                    add(values);
                } else {
                    std::visit([&](const auto& wider) { add(wider); }, widened(values, name_));
                }
            },
            piece);
    }

    Total total() const {
        if (hasFloats_) {
            detail::FloatTotal all;
            all.add(0x1p64 * static_cast<double>(integers_.high));
            all.add(0x1p32 * static_cast<double>(integers_.low >> 32));
            all.add(static_cast<double>(integers_.low & UINT32_MAX));
            all.merge(floats_);
            const double sum = all.result();
            return {count_, fmt::format("{}", sum), sum};
        }
        const IntegerSum sum = integers_.result();
        if (sum.overflowed != 0) {
            throw InputError(name_ + ": the sum overflows a 64-bit integer");
        }
        return {count_, fmt::format("{}", sum.value), sum.value};
    }

private:
    template <class T>
    void add(const std::vector<T>& values) {
        if constexpr (std::integral<T>) {
            integers_.merge(detail::totalOfChunk(values.data(), values.size()));
        } else {
            hasFloats_ = true;
            floats_.merge(detail::totalOfChunk(values.data(), values.size()));
        }
    }

    std::string name_;
    std::size_t count_ = 0;
    detail::IntegerTotal integers_;
    detail::FloatTotal floats_;
    bool hasFloats_ = false;
};

// The CPU adds each piece as it is read. The GPU gets the whole array.
void runSum(const ArrayArguments& arguments, const Harness::Options& options) {
    Harness::checkOutputFlag("", {}, options);
    Files::InputFile file(arguments.first);
    const std::string name = file.name();
    Files::NumberList list;
    RunningSum running(name);
    if (options.device != Device::Gpu) {
        list = Files::scanNumberList(std::move(file), arguments.text.options(),
                                     [&](Files::Values& piece) { running.add(piece); });
    } else if (Files::isNpy(file)) {
        list.values = Files::readNpy(std::move(file)).values;
    } else {
        list = Files::readNumberList(std::move(file), arguments.text.options());
    }
    printAccount(name, list, options);
    const Numbers whole = widened(list.values, name);
    const Total total = options.device != Device::Gpu
                            ? running.total()
                            : rephrased(name + ": ", [&] { return totalOf(whole, Device::Gpu); });
    if (total.json.is_number_float() && !std::isfinite(total.json.get<double>())) {
        Harness::note(options,
                      "a value is not finite, or a running total passed the largest double");
    }
    Files::writeStandardOutput(
        options.json ? Harness::toText({{"n", total.count},
                                        {"sum", total.json},
                                        {"dropped", list.dropped},
                                        {"skipped", Harness::skippedJson(list.account.skipped)},
                                        {"device", nameOf(options.device)}})
                     : total.text + "\n");
}

template <class To>
std::vector<To> converted(Numbers numbers) {
    return std::visit(
        []<class T>(std::vector<T>& values) {
            if constexpr (std::same_as<T, To>) {
                return std::move(values);
            } else {
                std::vector<To> result(values.size());
                std::ranges::transform(values, result.begin(),
                                       [](T value) { return static_cast<To>(value); });
                return result;
            }
        },
        numbers);
}

template <class T>
Numbers addedAs(Addends& a, Addends& b, Device device) {
    std::vector<T> sums = converted<T>(std::move(a.values));
    add(sums, converted<T>(std::move(b.values)), sums, device);
    return sums;
}

// Two arrays of one type keep it. Otherwise integers become int64, and with floats double.
Numbers added(Addends& a, Addends& b, Device device) {
    const std::size_t types[]{a.values.index(), b.values.index()};
    constexpr std::array<Numbers (*)(Addends&, Addends&, Device), 4> adders{
        addedAs<std::int32_t>, addedAs<std::int64_t>, addedAs<float>, addedAs<double>};
    return adders.at(types[0] == types[1]               ? types[0]
                     : std::max(types[0], types[1]) < 2 ? 1
                                                        : 3)(a, b, device);
}

void runAdd(const ArrayArguments& arguments, const Harness::Options& options) {
    Harness::checkOutputFlag(arguments.output, {}, options);
    if (arguments.first == "-" && arguments.second == "-") {
        throw InputError("only one of the two arrays can be standard input");
    }
    Addends a = readAddends(arguments.first, arguments, options);
    Addends b = readAddends(arguments.second, arguments, options);
    if (a.shape != b.shape) {
        throw InputError(fmt::format("{} has {} values and {} has {}", a.name,
                                     fmt::join(a.shape, " x "), b.name, fmt::join(b.shape, " x ")));
    }
    // Only 64-bit integers beside floats can lose digits on the way.
    for (const auto& [each, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
        const auto* integers = std::get_if<std::vector<std::int64_t>>(&each->values);
        if (integers != nullptr && other->values.index() >= 2 &&
            std::ranges::any_of(*integers, [](std::int64_t value) {
                return std::abs(static_cast<double>(value)) >= 0x1p53;
            })) {
            Harness::note(options,
                          each->name + ": integers past 2^53 are rounded, to be added to floats");
        }
    }
    Numbers sums =
        rephrased(a.name + " + " + b.name + ": ", [&] { return added(a, b, options.device); });

    Json json{{"n", std::visit([](const auto& values) { return values.size(); }, sums)},
              {"sum", nullptr},
              {"skipped", Harness::skippedJson(a.skipped += b.skipped)},
              {"device", nameOf(options.device)}};
    try {
        json["sum"] = options.json ? totalOf(sums, options.device).json : Json();
    } catch (const InputError&) {
        Harness::note(
            options, "the sum of all the results overflows a 64-bit integer, and is given as null");
    }
    Files::Values values =
        std::visit([](auto& each) { return Files::Values(std::move(each)); }, sums);
    if (arguments.output.ends_with(".npy")) {
        Files::writeFile(arguments.output, Files::formatNpy({a.shape, std::move(values)}));
    } else if (!arguments.output.empty() || !options.json) {
        Files::writeNumberList(arguments.output.empty() ? "-" : arguments.output,
                               std::move(values));
    }
    if (options.json) {
        Files::writeStandardOutput(Harness::toText(json));
    }
}

constexpr const char* arrayHelp = ".npy, or text with one column or one row; - is standard input";

} // namespace

Harness::Command sumCommand() {
    return Harness::commandOf<ArrayArguments>(
        "sum", "The sum of a file's numbers",
        [](ArrayArguments& arguments, Harness::Arguments& declared) {
            declared.positional("FILE", arguments.first, arrayHelp);
            arguments.text.declare(declared);
        },
        runSum);
}

Harness::Command addCommand() {
    return Harness::commandOf<ArrayArguments>(
        "add", "Two files' numbers, added element by element",
        [](ArrayArguments& arguments, Harness::Arguments& declared) {
            declared.positional("A", arguments.first, arrayHelp);
            declared.positional("B", arguments.second, "Another of the same shape");
            declared.option("-o,--output", arguments.output,
                            "Write here: .npy if named so, or else a value a line", {});
            arguments.text.declare(declared);
        },
        runAdd);
}

} // namespace Tasks::Driver
