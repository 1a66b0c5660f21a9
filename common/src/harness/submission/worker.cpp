#include "worker.h"

#include <algorithm>
#include <random>

#include <gpulab/files/file.h>
#include <gpulab/files/output.h>
#include <gpulab/files/printable.h>
#include <gpulab/harness/checked_array.h>
#include <gpulab/harness/interruption.h>
#include <gpulab/harness/json.h>

#include "../emulation.h"
#include "call.h"
#include "sanitizer.h"
#include "system.h"

namespace GpuLab::Harness {
namespace {

namespace fs = std::filesystem;

// visit(key, field) for each field, so that one list both writes and reads them.
template <class Visit>
void forEachField(Errand& errand, Visit visit) {
    visit("module", errand.module);
    visit("timeout", errand.timeoutSeconds);
    visit("ladder", errand.ladder);
    visit("rung", errand.rung);
    visit("case", errand.caseName);
    visit("sizes", errand.sizes);
    visit("seed", errand.seed);
    visit("repeats", errand.repeats);
    visit("once", errand.runsOnce);
    visit("emulated", errand.isEmulated);
    visit("block", errand.blockSize);
    visit("variant", errand.variant);
    visit("other data", errand.triesOtherData);
    visit("sanitizer", errand.sanitizerTool);
}

template <class Visit>
void forEachField(Logbook& logbook, Visit visit) {
    visit("functions", logbook.functions);
    visit("variants", logbook.variants);
    visit("build errors", logbook.buildErrors);
    visit("posed", logbook.wasPosed);
    visit("flag", logbook.flagSize);
    visit("size", logbook.size);
    visit("kind", logbook.measured.verdict.kind);
    visit("detail", logbook.measured.verdict.detail);
    visit("ms", logbook.measured.timing.ms);
    visit("spread", logbook.measured.timing.spread);
    visit("runs", logbook.measured.timing.runs);
    visit("answer", logbook.answer);
    visit("launches", logbook.measured.counts.launches);
    visit("sectors", logbook.measured.counts.sectors);
    visit("conflicts", logbook.measured.counts.bankConflicts);
    visit("requests", logbook.measured.counts.requests);
    visit("lanes", logbook.measured.counts.activeLanes);
    visit("refusal", logbook.refusal);
    visit("not covered", logbook.notCovered);
    visit("whole", logbook.isWhole);
}

template <class T>
concept Optional = requires(T field) { field.has_value(); };

// CBOR keeps a path's bytes and a NaN as they are, which JSON's text would not.
template <class Message>
void writeMessage(const fs::path& path, Message message) {
    Json json;
    forEachField(message, [&](const char* key, const auto& field) {
        if constexpr (!Optional<decltype(field)>) {
            json[key] = field;
        } else if (field) {
            json[key] = *field;
        }
    });
    std::string bytes;
    Json::to_cbor(json, bytes);
    Files::writeFile(path.string(), bytes);
}

template <class Message>
Message readMessage(const fs::path& path) {
    const Json json = Json::from_cbor(Files::readFile(path.string()));
    Message message;
    forEachField(message, [&](const char* key, auto& field) {
        if constexpr (!Optional<decltype(field)>) {
            json.at(key).get_to(field);
        } else if (json.contains(key)) {
            json.at(key).get_to(field.emplace());
        }
    });
    return message;
}

class Mailbox {
public:
    Mailbox() {
        std::random_device random;
        do {
            path_ = fs::temp_directory_path() / ("gpulab-" + std::to_string(random()));
        } while (!fs::create_directory(path_));
    }
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;
    ~Mailbox() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    const fs::path& path() const { return path_; }

private:
    DelayedInterruption delay_;
    fs::path path_;
};

// The errand's case at that -N, or the first if none has its name there.
Case caseAt(const Ladder& ladder, const Errand& errand, std::size_t flagSize) {
    if (!errand.caseName) {
        return {"", flagSize};
    }
    const std::vector<Case> cases = ladder.casesAt(flagSize, errand.isEmulated);
    const auto named = std::ranges::find(cases, *errand.caseName, &Case::name);
    return named == cases.end() ? cases.front() : *named;
}

class Worker {
public:
    /// Without a folder, it works within the harness's own process, and has no time limit.
    Worker(Errand errand, fs::path folder)
        : folder_(std::move(folder)), errand_(std::move(errand)) {
        if (!folder_.empty()) {
            watchdog_.start([this](const std::string& why) {
                const std::string line = errand_.isEmulated ? ownEmulator()->whereabouts() : "";
                fail(line.empty() ? why : why + "; its kernel was last seen at " + line);
                end();
            });
        }
    }

    const Logbook& run(std::span<const Ladder> ladders) {
        try {
            // A virus scanner can take seconds over a new module.
            watchdog_.allow(std::max(errand_.timeoutSeconds, Options{}.timeoutSeconds));
            listenTo(ownEmulator());
            if (!errand_.module.empty()) {
                watchdog_.watch([&] { module_ = Module(errand_.module); });
                listenTo(module_.emulator());
                const auto* const errors = static_cast<const char*>(module_.find("buildErrors"));
                logbook_.buildErrors = Files::printable(errors != nullptr ? errors : "");
            }
            watchdog_.allow(errand_.timeoutSeconds);
            for (const Ladder& ladder : ladders) {
                listFunctions(ladder);
                if (ladder.key == errand_.ladder) {
                    tryEachSize(ladder);
                }
            }
        } catch (const Submission::detail::Skipped& skipped) {
            logbook_.notCovered = Files::printable(skipped.why);
        } catch (const DeviceError& error) {
            fail(std::string("left the GPU in error: ") + error.what());
        } catch (const std::exception& error) {
            fail(std::string("failed: ") + error.what());
        } catch (...) {
            fail("threw an exception");
        }
        return logbook_;
    }

    /// The submission's destructors and threads are not waited for.
    [[noreturn]] void end() {
        logbook_.isWhole = true;
        writeLogbook();
        endAtOnce();
    }

private:
    // Without a listener the emulator aborts at a fault, which is what a debugger needs.
    void listenTo(Emulator::Control* emulator) {
        if (emulator == nullptr) {
            return;
        }
        emulator->watch(false);
        emulator->listen([this](Emulator::Finding finding, const std::string& message) {
            const std::string text = Files::printable(message);
            if (finding == Emulator::Finding::Refusal) {
                logbook_.refusal = logbook_.refusal.empty() ? text : logbook_.refusal;
                writeLogbook();
            } else if (!folder_.empty()) {
                if (finding == Emulator::Finding::Fault) {
                    logbook_.measured.verdict = Verdict::wrong(text);
                } else {
                    logbook_.notCovered = "not emulated: " + text;
                }
                end();
            }
        });
    }

    void writeLogbook() const {
        if (!folder_.empty()) {
            writeMessage(folder_ / "logbook", logbook_);
        }
    }

    void listFunctions(const Ladder& ladder) {
        for (const RungInfo& rung : ladder.rungs) {
            if (rung.isSubmitted() && module_.find(rung.function) != nullptr) {
                logbook_.functions.push_back(rung.function);
            }
            if (const auto variants = variantsOf(module_, rung); !variants.empty()) {
                std::vector<std::string>& labels = logbook_.variants[rung.function] = {};
                for (const Variant& variant : variants) {
                    labels.push_back(Files::printable(variant.label));
                }
            }
        }
    }

    void tryEachSize(const Ladder& ladder) {
        RungInfo info = ladder.rungs.at(errand_.rung);
        info.variant = errand_.variant;
        const SubmittedFunction function(module_, info, errand_.blockSize, watchdog_);
        GuardedWords::fencesInputs = info.isSubmitted();
        GuardedWords::guardsEndsOnGpu = errand_.sanitizerTool.empty();
        if (errand_.isEmulated) {
            ownEmulator()->allowGlobalRaces(ladder.racesByDesign);
        }
        for (const std::size_t flagSize : errand_.sizes) {
            const Case posed = caseAt(ladder, errand_, flagSize);
            const ProblemMaker& make = posed.makeProblem ? posed.makeProblem : ladder.makeProblem;
            std::unique_ptr<Problem> problem;
            try {
                problem = make(posed.size, errand_.seed);
            } catch (const InputError&) {
                continue; // Too small for this operation.
            }
            if (!info.takes(posed.size) || !problem->suits(errand_.rung)) {
                continue;
            }
            logbook_ = {.wasPosed = true, .flagSize = flagSize, .size = posed.size};
            writeLogbook();
            logbook_.measured = measure(*problem, info, errand_.repeats, errand_.runsOnce);
            logbook_.answer = problem->answer();
            if (errand_.triesOtherData && logbook_.measured.verdict.passed()) {
                problem.reset();
                tryOtherData(make, posed.size, info);
            }
            if (!logbook_.measured.verdict.passed()) {
                return;
            }
        }
    }

    // A remembered answer is wrong for other data, or else takes longer for it. Noise slows single
    // runs too, so the time of the repeats stands unless three inputs in a row are much slower.
    void tryOtherData(const ProblemMaker& make, std::size_t size, const RungInfo& info) {
        Measurement& measured = logbook_.measured;
        const double usualMs = 1.5 * measured.timing.ms + 0.05;
        std::vector<double> times;
        while (times.size() < 3) {
            const std::uint64_t seed = ~errand_.seed - times.size();
            const Measurement fresh = measure(*make(size, seed), info, {}, true);
            if (!fresh.verdict.passed()) {
                measured.verdict = fresh.verdict;
                measured.verdict.detail.insert(0, "with other data of that size, ");
                return;
            }
            if (fresh.timing.ms <= usualMs) {
                return;
            }
            times.push_back(fresh.timing.ms);
        }
        measured.timing = summarize(times);
        measured.timing.ms = std::ranges::min(times);
    }

    Measurement measure(Problem& problem, const RungInfo& info, std::optional<unsigned> repeats,
                        bool runsOnce) const {
        return errand_.isEmulated ? emulate(problem, errand_.rung, info)
                                  : Stopwatch(repeats).measure(problem, errand_.rung, info.memory(),
                                                               errand_.blockSize, false, runsOnce);
    }

    // A submission's exception can hold any bytes.
    void fail(std::string why) {
        std::ranges::replace_if(
            why, [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
        logbook_.measured.verdict = Verdict::wrong("it " + why);
    }

    fs::path folder_;
    Errand errand_;
    Logbook logbook_;
    Watchdog watchdog_;
    Module module_;
};

// A call that failed is the likely cause of whatever went wrong after it.
Logbook withCause(Logbook logbook) {
    if (Verdict& verdict = logbook.measured.verdict;
        !verdict.passed() && !logbook.refusal.empty()) {
        verdict.detail = logbook.refusal + "; then " + verdict.detail;
    }
    return logbook;
}

} // namespace

Logbook sendWorker(const Errand& errand) {
    const Mailbox mailbox;
    writeMessage(mailbox.path() / "errand", errand);
    writeMessage(mailbox.path() / "logbook", Logbook{});
    const fs::path program = errand.isEmulated ? twinOf(ownExecutable()) : ownExecutable();
    const std::string report = (mailbox.path() / "report").string();
    std::vector<std::string> words;
    if (!errand.sanitizerTool.empty()) {
        words = sanitizerCommand(errand.sanitizerTool, report);
    }
    words.insert(words.end(), {program.string(), workerFlag, mailbox.path().string()});
    const std::string ending = runExecutable(words);
    auto logbook = readMessage<Logbook>(mailbox.path() / "logbook");
    if (!errand.sanitizerTool.empty()) {
        logbook.sanitizerFinding = firstFinding(Files::readFile(report));
    }
    if (!logbook.isWhole) {
        const bool isBadAddress = ending.find("Segmentation") != std::string::npos ||
                                  ending.find("0xc0000005") != std::string::npos; // Windows' code.
        logbook.measured.verdict =
            Verdict::wrong("it " + ending +
                           (isBadAddress ? ", as reading past the end of an input also does" : ""));
    }
    return withCause(logbook);
}

Logbook runErrandHere(const Errand& errand, std::span<const Ladder> ladders) {
    Worker worker(errand, {});
    const Logbook& logbook = worker.run(ladders);
    if (ownEmulator() != nullptr) {
        ownEmulator()->listen({});
    }
    return withCause(logbook);
}

void runWorker(const Program& program, const std::string& folder) {
    detachFromUser();
    Worker worker(readMessage<Errand>(fs::path(folder) / "errand"), folder);
    worker.run(program.ladders);
    worker.end();
}

} // namespace GpuLab::Harness
