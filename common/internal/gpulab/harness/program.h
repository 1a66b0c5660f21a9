// What makes an executable of some ladders: the flags, the test driver, `bench`, and the
// subproject's own commands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <gpulab/device.h>
#include <gpulab/error.h>
#include <gpulab/harness/ladder.h>

namespace GpuLab::Harness {

/// The flags of every executable.
struct Options {
    std::string program;
    std::optional<std::size_t> size;
    std::optional<unsigned> repeats;
    std::uint64_t seed = 565;
    std::string only;
    Device device = Device::Auto;
    bool asksForEmulation = false; ///< --device emulated, which leaves `device` as Auto.
    bool json = false;
    std::string outDirectory;
    std::string libraries; ///< From Program::describeLibraries.
    std::string junit;
    std::string submission; ///< A module, if not the one beside the executable.
    double timeoutSeconds = 10;
    bool inProcess = false;
    bool sanitizes = false;
    std::string invokedAs;
};

/// Where a command declares its own arguments. The targets must outlive the parsing.
class Arguments {
public:
    virtual ~Arguments() = default;
    virtual void positional(const std::string& name, std::string& target,
                            const std::string& help) = 0;
    /// Any number of them, or none.
    virtual void positionals(const std::string& name, std::vector<std::string>& target,
                             const std::string& help) = 0;
    virtual void flag(const std::string& names, bool& target, const std::string& help) = 0;
    /// With `choices`, any other text is refused.
    virtual void option(const std::string& names, std::string& target, const std::string& help,
                        const std::vector<std::string>& choices) = 0;
    virtual void number(const std::string& names, std::optional<double>& target,
                        const std::string& help) = 0;
    /// As parseSize reads it.
    virtual void count(const std::string& names, std::optional<std::size_t>& target,
                       const std::string& help) = 0;
};

/// What a command throws, after its output, for exit status 1.
class FailedCheck : public Error {
public:
    using Error::Error;
};

struct Command {
    using Action = std::function<void(const Options&)>;

    std::string name;
    std::string help;
    /// Declares the arguments, and returns what to run if the command is chosen.
    std::function<Action(Arguments&)> declare;
};

/// A command that keeps its arguments in a `Flags`, with declare(flags, arguments) and
/// run(flags, options).
template <class Flags, class Declare = decltype(&Flags::declare), class Run = decltype(&Flags::run)>
Command commandOf(std::string name, std::string help, const Declare& declare = &Flags::declare,
                  const Run& run = &Flags::run) {
    return {std::move(name), std::move(help), [=](Arguments& arguments) {
                const auto flags = std::make_shared<Flags>();
                std::invoke(declare, *flags, arguments);
                return [=](const Options& options) { std::invoke(run, *flags, options); };
            }};
}

struct Program {
    std::string name;
    std::string help;
    std::vector<Ladder> ladders;
    std::vector<Command> commands;
    /// Which builds of other libraries the CPU rungs call, for the reports.
    std::string (*describeLibraries)() = nullptr;
    bool commandsRunDriver = false; ///< When they are given no file.
};

/// Returns the exit status: 0 fine, 1 a check failed, 2 bad usage or input, 3 a device failure or
/// out of memory.
int run(const Program& program, int argc, const char* const* argv);

/// For all but the test driver. Throws InputError if --device emulated was given.
void refuseEmulation(const Options& options);

/// Returns work(). Its InputError gets `subject` in place of the library call's name.
template <class Work>
auto rephrased(const std::string& subject, const Work& work) {
    try {
        return work();
    } catch (const InputError& error) {
        throw InputError(subject + error.cause());
    }
}

inline const char* nameOf(Device device) {
    return device == Device::Gpu ? "gpu" : "cpu";
}

/// "1000000", "1e6" or "2^20". Throws InputError for anything but a whole number from 0.
std::size_t parseSize(const std::string& text);

/// A line on stderr, after the program's name.
void note(const Options& options, const std::string& message);

/// A line on a terminal's stderr that the next one replaces; empty text clears it.
void showProgress(const std::string& text);

} // namespace GpuLab::Harness
