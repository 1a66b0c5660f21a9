// The command line. CLI11 is slow to compile, so this is the one file that includes it.
#include <gpulab/harness/program.h>

#include <charconv>
#include <cstdio>
#include <map>
#include <new>

#include <CLI/CLI.hpp>

#include <gpulab/error.h>
#include <gpulab/files/printable.h>

#include "emulation.h"
#include "modes.h"
#include "submission/system.h"
#include "submission/worker.h"
#include "terminal.h"

namespace GpuLab::Harness {
namespace {

enum ExitStatus { Fine, CheckFailed, BadInput, DeviceFailure };

// An option whose text `set` reads, or refuses with an InputError.
CLI::Option* addParsed(CLI::App& app, const std::string& names, const char* type,
                       const std::string& help,
                       const std::function<void(const std::string&)>& set) {
    const auto setOrExplain = [=](const std::string& text) {
        try {
            set(text);
        } catch (const InputError& error) {
            throw CLI::ValidationError(names, error.what());
        }
    };
    return app.add_option_function<std::string>(names, setOrExplain, help)->type_name(type);
}

double parseNumber(const std::string& text) {
    double value = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc{} || stop != end) {
        throw InputError("\"" + text + "\" is not a number such as 0.25 or 1e-3");
    }
    return value;
}

class CommandArguments final : public Arguments {
public:
    explicit CommandArguments(CLI::App& app) : app_(app) {}

    void positional(const std::string& name, std::string& target,
                    const std::string& help) override {
        app_.add_option(name, target, help)->required();
    }
    void positionals(const std::string& name, std::vector<std::string>& target,
                     const std::string& help) override {
        app_.add_option(name, target, help);
    }
    void flag(const std::string& names, bool& target, const std::string& help) override {
        app_.add_flag(names, target, help);
    }
    void option(const std::string& names, std::string& target, const std::string& help,
                const std::vector<std::string>& choices) override {
        CLI::Option* option = app_.add_option(names, target, help);
        if (!choices.empty()) {
            option->check(CLI::IsMember(choices));
        }
    }
    void number(const std::string& names, std::optional<double>& target,
                const std::string& help) override {
        addParsed(app_, names, "X", help,
                  [&](const std::string& text) { target = parseNumber(text); });
    }
    void count(const std::string& names, std::optional<std::size_t>& target,
               const std::string& help) override {
        addParsed(app_, names, "N", help,
                  [&](const std::string& text) { target = parseSize(text); });
    }

private:
    CLI::App& app_;
};

// On the program and on each command, so that they work, and show in --help, in either place.
void declareSharedFlags(CLI::App& app, Options& options) {
    app.add_option_function<std::string>(
           "--device",
           [&](const std::string& name) {
               options.device = name == "gpu"   ? Device::Gpu
                                : name == "cpu" ? Device::Cpu
                                                : Device::Auto;
               options.asksForEmulation = name == "emulated";
           },
           "Where to run; gpu is an error without one, and emulated runs the test driver's "
           "kernels on the CPU, as auto does without one (default: auto)")
        ->check(CLI::IsMember({"auto", "cpu", "gpu", "emulated"}));
    app.add_flag("--json", options.json, "Print one JSON object and nothing else");
}

// A command on a file accepts these too, but has no use for any but the seed.
void declareLadderFlags(CLI::App& app, Options& options, const std::string& group) {
    const auto add = [&](const char* names, const char* type, const char* help,
                         const std::function<void(const std::string&)>& set) {
        addParsed(app, names, type, help, set)->group(group);
    };
    add("-N,--size", "N", "Problem size: 1000000, 1e6 or \"2^20\". For bench, the largest",
        [&](const std::string& text) { options.size = parseSize(text); });
    add("-r,--repeat", "R", "Timed runs of each rung (default: as many as fit 0.1 s)",
        [&](const std::string& text) {
            const std::size_t repeats = parseSize(text);
            if (repeats < 1 || repeats > 1'000'000) {
                throw InputError("the repeats must be from 1 to 1000000");
            }
            options.repeats = static_cast<unsigned>(repeats);
        });
    add("--seed", "S", "Seed of the inputs (default: 565)",
        [&](const std::string& text) { options.seed = parseSize(text); });
    add("--only", "TEXT", "Just the rungs whose name holds TEXT",
        [&](const std::string& text) { options.only = text; });
    add("--out", "DIR", "Where plots and tables go (default for bench: results)",
        [&](const std::string& text) { options.outDirectory = text; });
    add("--junit", "FILE", "Write the verdicts as JUnit XML too",
        [&](const std::string& text) { options.junit = text; });
    add("--submission", "FILE",
        "A built submission to add as rungs (default: this build's, if any)",
        [&](const std::string& text) { options.submission = text; });
    CLI::Option* const inProcess = app.add_flag("--in-process", options.inProcess,
                                                "Call a submission in this process, for a debugger")
                                       ->group(group);
    app.add_flag("--sanitize", options.sanitizes,
                 "First run a submission's GPU functions under the four compute-sanitizer tools")
        ->excludes(inProcess)
        ->group(group);
    add("--timeout", "S", "Seconds for one call of a submission's function (default: 10)",
        [&](const std::string& text) {
            options.timeoutSeconds = parseNumber(text);
            if (!(options.timeoutSeconds > 0)) {
                throw InputError("the timeout must be above 0");
            }
        });
}

int parseAndRun(const Program& program, Options& options, int argc, const char* const* argv) {
    CLI::App app(program.help + " With no command, runs the test driver.", program.name);
    app.allow_windows_style_options(false); // Or /data/a.csv would be a flag.
    app.require_subcommand(0, 1);
    declareSharedFlags(app, options);
    declareLadderFlags(app, options, "Options");

    BenchOptions benchOptions;
    CLI::App* bench = app.add_subcommand("bench", "Time every rung over a range of sizes");
    bench->add_flag("--block-sizes", benchOptions.blockSizes, "Sweep block sizes too");
    bench->add_flag("--headlines", benchOptions.headlinesOnly, "Just the headlines");
    bench
        ->add_option("--key", benchOptions.keys,
                     "Just these headlines or parts of the grid. A wrong key lists the right ones")
        ->delimiter(',')
        ->type_name("KEYS");
    declareSharedFlags(*bench, options);
    declareLadderFlags(*bench, options, "Options");

    std::map<const CLI::App*, Command::Action> actions;
    for (const Command& command : program.commands) {
        CLI::App* sub = app.add_subcommand(command.name, command.help);
        CommandArguments arguments(*sub);
        actions[sub] = command.declare(arguments);
        declareSharedFlags(*sub, options);
        declareLadderFlags(*sub, options, "");
    }

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& help) {
        return app.exit(help);
    } catch (const CLI::ParseError& error) {
        throw InputError(std::string(error.what()) + "; see --help");
    }

    if (ownEmulator() != nullptr && (!options.inProcess || !app.get_subcommands().empty())) {
        throw InputError("this is the emulated twin; run the program in the folder above it");
    }
    if (options.sanitizes && choosesEmulation(options)) {
        throw DeviceError("--sanitize needs a GPU. The emulator makes such checks by itself");
    }
    if (app.get_subcommands().empty()) {
        if (options.inProcess && ownEmulator() == nullptr && choosesEmulation(options)) {
            std::vector<std::string> words(argv, argv + argc);
            words.front() = twinOf(ownExecutable()).string();
            becomeExecutable(words);
        }
        return runDriver(program.ladders, options) ? Fine : CheckFailed;
    }
    if (bench->parsed() || !program.commandsRunDriver) {
        refuseEmulation(options);
    }
    if (bench->parsed()) {
        return runBench(program.ladders, options, benchOptions) ? Fine : CheckFailed;
    }
    if (!options.junit.empty() && !program.commandsRunDriver) {
        throw InputError("--junit is for the driver and for bench");
    }
    if (options.device == Device::Gpu) {
        requireGpu("--device gpu");
    }
    actions.at(app.get_subcommands().front())(options);
    return Fine;
}

} // namespace

void note(const Options& options, const std::string& message) {
    showProgress("");
    std::fprintf(stderr, "%s: %s\n", options.program.c_str(),
                 Files::printable(message, "\n").c_str());
}

void refuseEmulation(const Options& options) {
    if (options.asksForEmulation) {
        throw InputError("--device emulated is for the test driver alone: it gives no times, and "
                         "files are better worked on with --device cpu");
    }
}

int run(const Program& program, int argc, const char* const* argv) {
    const Utf8Console console;
    Options options;
    options.program = program.name;
    if (program.describeLibraries != nullptr && ownEmulator() == nullptr) {
        options.libraries = program.describeLibraries();
    }
    options.invokedAs = argc > 0 ? argv[0] : program.name;
    try {
        if (argc == 3 && argv[1] == std::string_view(workerFlag)) {
            runWorker(program, argv[2]);
        }
        return parseAndRun(program, options, argc, argv);
    } catch (const InputError& error) {
        note(options, error.what());
        return BadInput;
    } catch (const FailedCheck& error) {
        note(options, error.what());
        return CheckFailed;
    } catch (const std::bad_alloc&) {
        note(options, "out of memory");
        return DeviceFailure;
    } catch (const std::exception& error) {
        note(options, error.what());
        return DeviceFailure;
    }
}

} // namespace GpuLab::Harness
