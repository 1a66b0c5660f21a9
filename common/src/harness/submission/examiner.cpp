#include "examiner.h"

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <set>

#include <fmt/format.h>

#include "../emulation.h"
#include "sanitizer.h"
#include "system.h"

namespace GpuLab::Harness {
namespace {

// Around a warp, blocks and tiles, and tiles of tiles.
std::vector<std::size_t> awkwardSizesUpTo(std::size_t limit) {
    std::vector<std::size_t> sizes{1,    2,    3,    4,    5,    7,    8,    9,    31,   32,
                                   33,   64,   100,  127,  128,  129,  255,  256,  257,  513,
                                   1000, 1023, 1024, 1025, 2047, 2048, 2049, 4097, 65537};
    std::erase_if(sizes, [=](std::size_t size) { return size > limit; });
    return sizes;
}

// Up to 15 sizes between the two, evenly spaced.
std::vector<std::size_t> sizesBetween(std::size_t low, std::size_t high) {
    std::vector<std::size_t> sizes;
    const std::size_t step = (high - low + 15) / 16;
    for (std::size_t size = low + step; size < high; size += step) {
        sizes.push_back(size);
    }
    return sizes;
}

std::string quoted(const std::string& word) {
    return word.find_first_of(" \t'&()<>;|*?#") == std::string::npos ? word : '"' + word + '"';
}

// CMake puts the module of GPULAB_SUBMISSION beside the drivers, and beside their test suites.
std::string moduleFor(const Options& options) {
    if (!options.submission.empty()) {
        return std::filesystem::absolute(options.submission).lexically_normal().string();
    }
    std::filesystem::path path = ownExecutable();
    const bool isDriver = path.stem() == options.program;
    path.replace_filename("submission" GPULAB_MODULE_SUFFIX);
    std::error_code unknown;
    return isDriver && std::filesystem::exists(path, unknown) ? path.string() : "";
}

void addVariants(Ladder& ladder, const std::map<std::string, std::vector<std::string>>& labels) {
    for (std::size_t row = 0, rows = ladder.rungs.size(); row < rows; ++row) {
        const auto found = labels.find(ladder.rungs[row].function);
        for (unsigned i = 0; found != labels.end() && i < found->second.size(); ++i) {
            RungInfo variant = ladder.rungs[row];
            variant.name += " (" + found->second[i] + ")";
            variant.variant = i;
            variant.ofRow = row;
            ladder.rungs.push_back(variant);
        }
    }
}

bool isLate(const Logbook& logbook) {
    return logbook.measured.verdict.detail.find("--timeout") != std::string::npos;
}

// With GPULAB_STOP_AT_TIMEOUT, a rung that runs out of time is not called again.
class LateRungs {
public:
    void note(const std::string& rung, const Logbook& logbook) {
        if (isLate(logbook) && std::getenv("GPULAB_STOP_AT_TIMEOUT") != nullptr) {
            const std::scoped_lock lock(mutex_);
            names_.insert(rung);
        }
    }

    bool has(const std::string& rung) {
        const std::scoped_lock lock(mutex_);
        return names_.contains(rung);
    }

private:
    std::mutex mutex_;
    std::set<std::string> names_;
};

// The emulator takes code that it cannot compile for its own shortcoming. It is not, if nvcc
// rejects that code too.
void failIfRejected(Logbook& logbook, const std::string& buildErrors) {
    const std::string& why = logbook.notCovered;
    const std::size_t begin = std::string_view("not emulated: ").size();
    const std::size_t end = why.find(" does not compile", begin);
    if (end == std::string::npos) {
        return;
    }
    const std::string words = "; " + why.substr(begin, end - begin) + " does not compile";
    if (const std::size_t at = ("; " + buildErrors).find(words); at != std::string::npos) {
        logbook.measured.verdict = Verdict::wrong("it failed: " + buildErrors.substr(at));
        logbook.notCovered.clear();
    }
}

} // namespace

Examiner::Examiner(const Options& options, std::span<const Ladder> ladders)
    : options_(options), ladders_(ladders.begin(), ladders.end()), module_(moduleFor(options)) {
    if (module_.empty()) {
        return;
    }
    if (std::error_code unknown; !std::filesystem::is_regular_file(module_, unknown)) {
        throw InputError("--submission takes the submission" GPULAB_MODULE_SUFFIX
                         " that -DGPULAB_SUBMISSION=FOLDER builds, and " +
                         options.submission + " is no such file");
    }
    Logbook listed = run({module_, options.timeoutSeconds, ""});
    if (!listed.measured.verdict.passed()) {
        failureOfAll_ = "the submission cannot be loaded: " + listed.measured.verdict.detail;
        note(options, failureOfAll_);
        return;
    }
    functions_ = std::move(listed.functions);
    buildErrors_ = listed.buildErrors;
    for (Ladder& ladder : ladders_) {
        addVariants(ladder, listed.variants);
    }
    if (functions_.empty() && listed.variants.empty() && !listed.buildErrors.empty()) {
        failureOfAll_ = listed.buildErrors;
    } else if (!listed.buildErrors.empty()) { // Perhaps no rung needs that code.
        note(options, "the submission was built without some of its code: " + listed.buildErrors);
    } else if (functions_.empty() && listed.variants.empty()) {
        note(options,
             "the submission defines none of this subproject's functions in gpulab/submission.h");
    }
}

Logbook Examiner::run(const Errand& errand) const {
    const bool staysHere = options_.inProcess && !errand.module.empty();
    return staysHere ? runErrandHere(errand, ladders_) : sendWorker(errand);
}

bool Examiner::defines(const RungInfo& rung) const {
    return rung.variant || std::ranges::count(functions_, rung.function) > 0;
}

Examination Examiner::examine(const Ladder& ladder, std::size_t rung, const Case& posed,
                              unsigned blockSize, bool isOfDriver) const {
    return examine(ladder,
                   {.module = module_,
                    .timeoutSeconds = options_.timeoutSeconds,
                    .ladder = ladder.key,
                    .rung = rung,
                    .caseName = isOfDriver ? std::optional(posed.name) : std::nullopt,
                    .sizes = {isOfDriver ? options_.size.value_or(ladder.driverSize) : posed.size},
                    .seed = options_.seed,
                    .repeats = options_.repeats,
                    .runsOnce = posed.runsOnce,
                    .blockSize = blockSize},
                   posed.name == awkwardCase);
}

Examination Examiner::emulate(const Ladder& ladder, std::size_t rung, const Case& posed) const {
    const std::string module = ladder.rungs[rung].isSubmitted() ? twinOf(module_).string() : "";
    if (std::error_code unknown; !module.empty() && !std::filesystem::exists(module, unknown)) {
        return {{.notCovered = "not emulated: the submission's twin " + module + " is missing"}};
    }
    return examine(ladder,
                   {.module = module,
                    .timeoutSeconds = options_.timeoutSeconds,
                    .ladder = ladder.key,
                    .rung = rung,
                    .caseName = posed.name,
                    .sizes = {emulatedSizeOf(ladder, options_)},
                    .seed = options_.seed,
                    .runsOnce = posed.runsOnce,
                    .isEmulated = true},
                   posed.name == awkwardCase);
}

Examination Examiner::examine(const Ladder& ladder, Errand errand, bool isAwkward) const {
    const std::string name = ladder.rungs[errand.rung].name;
    const bool isSanitized =
        options_.sanitizes && ladder.rungs[errand.rung].processor == Processor::Gpu;
    errand.variant = ladder.rungs[errand.rung].variant;
    errand.rung = ladder.rowOf(errand.rung);
    errand.triesOtherData = !isAwkward && !errand.module.empty() && !errand.runsOnce;
    if (const std::size_t size = errand.sizes.front(); isAwkward) {
        errand.sizes = awkwardSizesUpTo(std::min(size, std::max<std::size_t>(33, size / 2)));
        errand.repeats.reset();
    }
    if (const auto failed = isSanitized ? failureUnderSanitizer(ladder, errand) : std::nullopt) {
        return {*failed};
    }
    static LateRungs late;
    if (late.has(name)) {
        return {{.notCovered = "another case did not finish"}};
    }
    Examination found{run(errand)};
    late.note(name, found.logbook);
    if (!found.logbook.measured.verdict.passed() && !options_.inProcess && !errand.module.empty() &&
        !late.has(name)) {
        found.reproduction = reproduce(ladder, name, errand, found.logbook);
    }
    failIfRejected(found.logbook, buildErrors_);
    return found;
}

// The tools are slow, so they get the emulator's sizes. A tool's finding names a line, and is
// preferred to a wrong value.
std::optional<Logbook> Examiner::failureUnderSanitizer(const Ladder& ladder, Errand errand) const {
    for (std::size_t& size : errand.sizes) {
        size = std::min(size, ladder.emulatedSize);
    }
    errand.repeats.reset();
    errand.runsOnce = true;
    errand.triesOtherData = false;
    std::optional<Logbook> failed;
    for (const char* const tool : sanitizerTools) {
        errand.sanitizerTool = tool;
        Logbook tried = sendWorker(errand);
        if (!tried.sanitizerFinding.empty()) {
            tried.measured.verdict =
                Verdict::wrong(fmt::format("{}: {}", tool, tried.sanitizerFinding));
            return tried;
        }
        if (!failed && !tried.measured.verdict.passed()) {
            tried.measured.verdict.detail.insert(0, fmt::format("under {}, ", tool));
            failed = tried;
        }
    }
    return failed;
}

// The first failure among the awkward sizes and the powers of two, and then ever closer below that.
// A smaller size may fail too, if some between them pass.
Reproduction Examiner::reproduce(const Ladder& ladder, const std::string& name, Errand errand,
                                 Logbook failed) const {
    const auto sizeAt = [&](std::size_t flagSize) {
        const std::vector<Case> cases = ladder.casesAt(flagSize, errand.isEmulated);
        const auto named = std::ranges::find(cases, *errand.caseName, &Case::name);
        return named == cases.end() ? 0 : named->size;
    };
    const bool isFixed = errand.caseName && sizeAt(1) == failed.size &&
                         sizeAt(4 * failed.flagSize + 4) == failed.size;
    errand.repeats.reset();
    errand.runsOnce = true;
    errand.sizes = isFixed ? std::vector<std::size_t>{} : awkwardSizesUpTo(failed.flagSize);
    for (std::size_t size = 1 << 13; !isFixed && size < failed.flagSize; size *= 2) {
        errand.sizes.push_back(size);
    }
    std::ranges::sort(errand.sizes);
    std::erase(errand.sizes, failed.flagSize);
    std::size_t passed = 0;
    while (!errand.sizes.empty()) {
        const Logbook tried = run(errand);
        if (!tried.measured.verdict.passed() && tried.flagSize > 0) {
            failed = tried;
        }
        for (const std::size_t size : errand.sizes) {
            passed = size < failed.flagSize ? size : passed;
        }
        // Where a slow function runs out of time, each try takes nearly that long.
        errand.sizes =
            isLate(failed) ? std::vector<std::size_t>{} : sizesBetween(passed, failed.flagSize);
    }

    std::string command =
        fmt::format("{}{} --only {} -N {}", quoted(options_.invokedAs),
                    errand.caseName ? "" : " bench", quoted(name), failed.flagSize);
    const Options usual;
    command += errand.isEmulated ? " --device emulated" : "";
    command += options_.seed != usual.seed ? fmt::format(" --seed {}", options_.seed) : "";
    command += options_.timeoutSeconds != usual.timeoutSeconds
                   ? fmt::format(" --timeout {}", options_.timeoutSeconds)
                   : "";
    command += options_.submission.empty() ? "" : " --submission " + quoted(options_.submission);
    return {isFixed ? std::nullopt : std::optional(failed.size), failed.measured.verdict.detail,
            command};
}

} // namespace GpuLab::Harness
