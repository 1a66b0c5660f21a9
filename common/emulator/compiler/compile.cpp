// What does not compile is left out, so that it costs only the rungs that need it: the declarations
// that have errors, and then those that call them or no longer compile without them. If the errors
// are in no declaration of the file itself, all of it is left out.
#include "compile.h"

#include <optional>

#include "declarations.h"
#include "diagnosis.h"
#include "stubs.h"
#include "text.h"
#include "translate.h"

namespace GpuLab::Emulator {
namespace {

struct LeftOut {
    Missing submitted;
    std::map<std::string, std::string> whyByMangledName;
};

class Compiler {
public:
    Compiler(const Command& command, std::string onFailure)
        : command_(command), onFailure_(std::move(onFailure)), unit_(command.valueOf("-c")),
          object_(command.valueOf("-o")),
          source_(unit_.find(".units/") != std::string::npos
                      ? matchesIn(contentsOf(unit_), "\"(.*)\"").back()
                      : unit_) {}

    bool run(std::string& log) {
        std::ofstream(object_ + ".source") << source_;
        std::filesystem::remove(object_ + ".why");
        std::filesystem::remove(object_ + ".stubs.cpp");
        const bool isCompiled = compile(command_, log);
        if (isCompiled || errorsIn(log).empty() || onFailure_ == "stop") {
            return isCompiled;
        }
        const std::string whole = preprocess();
        const std::optional<LeftOut> parts = compileWithoutErrors(log, whole);
        const LeftOut left = parts ? *parts : allOfIt(errorsIn(log).front(), whole);
        if (!left.submitted.begin()->first.starts_with(notEmulated)) {
            std::printf("%s", log.c_str());
        }
        for (const auto& [why, functions] : left.submitted) {
            std::printf("%s\n", why.c_str());
        }
        std::ofstream reasons(object_ + ".why");
        for (const auto& [name, why] : left.whyByMangledName) {
            reasons << name << '\t' << why << '\n';
        }
        writeStubs(object_ + ".stubs.cpp", left.submitted);
        log.clear();
        return parts || compileInstead("", log);
    }

private:
    static Command withoutDependencies(const Command& command) {
        return command.with("-MD", 0).with("-MT", 1).with("-MF", 1);
    }

    Command preprocessing(const Command& command) const {
        return command.with("-c", 0, {"-E"}).with("-o", 1, {"-o", object_ + ".ii"});
    }

    bool compile(const Command& command, std::string& log) const {
        if (!unit_.ends_with(".cu.cpp")) {
            return command.run(log);
        }
        const std::string path = object_ + ".ii";
        if (!preprocessing(command).run(log)) {
            return false;
        }
        const std::string translated = translate(contentsOf(path));
        std::ofstream(path) << translated;
        const bool isCompiled =
            withoutDependencies(command).with("-include", 1).with("-c", 1, {"-c", path}).run(log);
        std::filesystem::remove(path);
        return isCompiled;
    }

    // The file with its headers, if they are found. This also tells the build which they are.
    std::string preprocess() const {
        std::string log;
        const bool isDone = preprocessing(command_).run(log);
        if (!isDone && command_.has("-MF")) { // Each build then tries again.
            std::ofstream(command_.valueOf("-MF")) << object_ << ": " << object_ << ".retry\n";
        }
        std::string text = contentsOf(isDone ? object_ + ".ii" : source_);
        std::filesystem::remove(object_ + ".ii");
        return text;
    }

    // Makes the object from that text, as if the source held it.
    bool compileInstead(const std::string& text, std::string& log) const {
        const std::filesystem::path source(source_);
        const std::string unit = unit_ == source_ || text.empty() ? "" : contentsOf(unit_);
        const std::string copy =
            object_ + ".rest" + std::filesystem::path(unit_).extension().string();
        std::ofstream(copy) << unit.substr(0, unit.rfind("#include")) << "#line 1 " << source
                            << '\n'
                            << text;
        const Command command = withoutDependencies(command_).with(
            "-c", 1, {"-I" + source.parent_path().string(), "-c", copy});
        return compile(text.empty() ? command.with("-include", 1) : command, log);
    }

    std::string reason(const std::string& what, const std::string& error,
                       const std::string& whole) const {
        const bool isSkip =
            onFailure_ == "skip" || (onFailure_ == "fail-or-skip" && isAboutCuda(error, whole));
        return (isSkip ? notEmulated : "") + what + " does not compile: " + error;
    }

    std::string sourceText() const {
        const std::string text = contentsOf(source_);
        return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    }

    LeftOut allOfIt(const std::string& error, const std::string& whole) const {
        const std::string why = reason(nameOf(source_), error, whole);
        LeftOut left{{}, {{"", why}}};
        addSubmittedFunctions(whole, left.submitted[why]);
        for (const Declaration& declaration : declarationsIn(sourceText())) {
            left.whyByMangledName[declaration.mangled] = why;
            addIfSubmitted(declaration.name, left.submitted[why]);
        }
        return left;
    }

    // What had to be left out for the rest to compile, if it then does.
    std::optional<LeftOut> compileWithoutErrors(std::string log, const std::string& whole) const {
        std::string text = sourceText();
        LeftOut left;
        std::map<std::string, std::string> whyByName;
        std::set<std::string> functions;
        const auto leaveOut = [&](const Declaration& declaration, const std::string& why) {
            whyByName.emplace(declaration.name, why);
            left.whyByMangledName.emplace(declaration.mangled, why);
            if (declaration.hasBody) {
                functions.insert(declaration.name);
            }
            addSubmittedFunctions(takeOut(declaration, text), left.submitted[why]);
            addIfSubmitted(declaration.name, left.submitted[why]);
        };
        // Or a call might find another overload, and pass with code that was not meant for it.
        const auto leaveOutACaller = [&] {
            for (const Declaration& declaration : declarationsIn(text)) {
                for (const std::string& called : declaration.calls) {
                    if (functions.contains(called)) {
                        leaveOut(declaration, whyByName.at(called));
                        return true;
                    }
                }
            }
            return false;
        };
        for (auto blamed = blamedBy(log, source_, text); !blamed.empty();
             blamed = blamedBy(log, source_, text)) {
            // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): leaveOut adds to it.
            const auto earlier = whyByName;
            for (const auto& [declaration, error] : blamed) {
                std::string why = reason(declaration.name + " in " + nameOf(source_), error, whole);
                for (const std::string& name : matchesIn(error, "['\"]([A-Za-z0-9_]+)['\"]")) {
                    why = earlier.contains(name) ? earlier.at(name) : why;
                }
                leaveOut(declaration, why);
            }
            while (leaveOutACaller()) {
            }
            if (compileInstead(text, log)) {
                return left;
            }
        }
        return std::nullopt;
    }

    Command command_;
    std::string onFailure_;
    std::string unit_; // What the build compiles: the source, or a file that ends by including it.
    std::string object_;
    std::string source_;
};

} // namespace

bool compileFile(const Command& command, const std::string& onFailure, std::string& log) {
    return Compiler(command, onFailure).run(log);
}

} // namespace GpuLab::Emulator
