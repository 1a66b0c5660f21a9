// Part of a submission that has a CIS 565 stream_compaction folder. It gives the course's functions
// names that the driver can find, whichever of the usual forms they have, and reports the times of
// the student's own timers, which leave out allocation and transfers.
#include <stdexcept>
#include <string>
#include <type_traits>

#include <gpulab/submission.h>

#include "course_headers.h" // CMake lists those whose .cu file is there.

namespace {

struct Absent {};

struct TakeAny {
    template <class Function>
    void operator()(Function*) const {}
};

double ownMs = 0;

template <class Call, class... Arguments>
constexpr bool takes() {
    if constexpr (std::is_invocable_v<Call, Arguments...>) {
        return !std::is_same_v<std::invoke_result_t<Call, Arguments...>, Absent>;
    }
    return false;
}

// A bool itself would also pass for a number, such as a block size.
struct OnlyBool {
    template <class T, class = std::enable_if_t<std::is_same_v<T, bool>>>
    operator T() const;
};

template <class Call>
constexpr bool needsFlag =
    !takes<Call, int, int*, const int*>() && takes<Call, int, int*, const int*, OnlyBool>();

template <class Result, class Call>
Result callInItsForm(Call call, bool isDeclared, const char* name, int n, int* out, const int* in,
                     bool flag) {
    if constexpr (takes<Call, int, int*, const int*>()) {
        return static_cast<Result>(call(n, out, in));
    } else if constexpr (needsFlag<Call>) {
        return static_cast<Result>(call(n, out, in, flag));
    } else if constexpr (takes<Call, int*, const int*, int>()) {
        return static_cast<Result>(call(out, in, n));
    } else if constexpr (takes<Call, int, int*, int*>()) {
        return static_cast<Result>(call(n, out, const_cast<int*>(in)));
    } else if (isDeclared) {
        throw std::invalid_argument(std::string("its parameters are not the course's; add to its "
                                                "header, in its namespace: inline ") +
                                    (std::is_void_v<Result> ? "void " : "int ") + name +
                                    "(int n, int* odata, const int* idata) { return " + name +
                                    "(YOUR ARGUMENTS); }");
    } else {
        Submission::skip("the folder does not have it");
    }
}

struct NoTimer {
    static float getCpuElapsedTimeForPreviousOperation() { return 0; }
    static float getGpuElapsedTimeForPreviousOperation() { return 0; }
};

// As the function returns, notes the time that `readTimer` gives.
struct TimeNote {
    float (*readTimer)();
    ~TimeNote() { ownMs = std::uncaught_exceptions() == 0 ? readTimer() : 0; }
};

} // namespace

extern "C" GPULAB_SUBMITTED double takeOwnMs() {
    const double ms = ownMs;
    ownMs = 0;
    return ms;
}

// Each name gets an overload that loses to any of the student's, so that a missing one compiles.
#define GPULAB_COURSE_SPACE(Space)                                                                 \
    namespace StreamCompaction::Space {                                                            \
    template <class = void>                                                                        \
    NoTimer timer() {                                                                              \
        return {};                                                                                 \
    }                                                                                              \
    }

// Only a name that has no other overload can be passed on. A further bool is false in the rung, and
// true in its variant.
#define GPULAB_COURSE_FUNCTION(Result, Space, name, Timer)                                         \
    namespace StreamCompaction::Space {                                                            \
    inline Absent name(...) {                                                                      \
        return {};                                                                                 \
    }                                                                                              \
    const auto name##Call = [](auto... given) -> decltype(name(given...)) {                        \
        return name(given...);                                                                     \
    };                                                                                             \
    const auto name##Offer = [](auto take) -> decltype(take(name)) {};                             \
    template <bool Flag>                                                                           \
    Result name##With(int n, int* out, const int* in) {                                            \
        const TimeNote note{                                                                       \
            []() -> float { return timer().get##Timer##ElapsedTimeForPreviousOperation(); }};      \
        constexpr bool isDeclared = !std::is_invocable_v<decltype(name##Offer), TakeAny>;          \
        return callInItsForm<Result>(name##Call, isDeclared, #name, n, out, in, Flag);             \
    }                                                                                              \
    const bool name##HasVariant =                                                                  \
        needsFlag<decltype(name##Call)> &&                                                         \
        Submission::detail::addVariant(#name "Of" #Space, "true",                                  \
                                       reinterpret_cast<void*>(name##With<true>));                 \
    }                                                                                              \
    extern "C" GPULAB_SUBMITTED Result name##Of##Space(int n, int* out, const int* in) {           \
        return StreamCompaction::Space::name##With<false>(n, out, in);                             \
    }

// NOLINTBEGIN(readability-identifier-naming): the course's own names
GPULAB_COURSE_SPACE(CPU)
GPULAB_COURSE_SPACE(Naive)
GPULAB_COURSE_SPACE(Efficient)
GPULAB_COURSE_SPACE(Thrust)
GPULAB_COURSE_FUNCTION(void, CPU, scan, Cpu)
GPULAB_COURSE_FUNCTION(int, CPU, compactWithoutScan, Cpu)
GPULAB_COURSE_FUNCTION(int, CPU, compactWithScan, Cpu)
GPULAB_COURSE_FUNCTION(void, Naive, scan, Gpu)
GPULAB_COURSE_FUNCTION(void, Efficient, scan, Gpu)
GPULAB_COURSE_FUNCTION(int, Efficient, compact, Gpu)
GPULAB_COURSE_FUNCTION(void, Thrust, scan, Gpu)
// NOLINTEND(readability-identifier-naming)
