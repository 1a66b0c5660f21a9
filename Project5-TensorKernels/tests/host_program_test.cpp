// The library within a program that does other things too.
#include <atomic>
#include <latch>
#include <thread>

#include <cblas.h>
#include <fftw3.h>

#include <gpulab/testing/cards.h>
#include <gpulab/timer.h>
#include <tensor_kernels/tensor_kernels.h>

#include "core/openblas.h"
#include "support.h"

#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

namespace TensorKernels::Driver {
namespace {

// The transform of ones is their number, and then zeros.
bool transformsOnes(std::size_t size) {
    Pairs spectrum(size);
    fft(Pairs(size, 1.0), {{size}}, spectrum, Device::Cpu);
    return std::abs(spectrum[0] - static_cast<double>(size)) + std::abs(spectrum[1]) < 1e-6;
}

TEST(HostProgram, MayPlanItsOwnTransformsMeanwhile) {
    std::atomic<bool> isDone = false;
    std::thread other([&] {
        Pairs values(400);
        auto* const data = reinterpret_cast<fftw_complex*>(values.data());
        for (int size = 0; !isDone; ++size) {
            fftw_destroy_plan(
                fftw_plan_dft_1d(100 + size % 300, data, data, FFTW_FORWARD, FFTW_ESTIMATE));
        }
    });
    for (std::size_t size = 100; size < 400; ++size) {
        EXPECT_TRUE(transformsOnes(size));
    }
    isDone = true;
    other.join();
}

#ifndef _WIN32
bool holdsInAChild(const std::function<bool()>& check) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(check() ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

TEST(HostProgram, MayForkAfterAThreadedTransform) {
    ASSERT_TRUE(transformsOnes(1 << 16));
    EXPECT_TRUE(holdsInAChild([] { return transformsOnes(1 << 16); }));
}

TEST(HostProgram, MayForkAfterAThreadedProduct) {
    const auto multipliesOnes = [] {
        constexpr std::size_t side = 300;
        const std::vector<double> ones(side * side, 1);
        std::vector<double> product(ones.size());
        matmul(ones, ones, {side, side, side}, product, Device::Cpu);
        return product.back() == side;
    };
    ASSERT_TRUE(multipliesOnes());
    EXPECT_TRUE(holdsInAChild(multipliesOnes));
}

TEST(HostProgram, MayForkWhileAnotherThreadPlans) {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "the sanitizer's allocator has locks that fork() does not wait for";
#endif
    ASSERT_TRUE(transformsOnes(2));
    std::atomic<bool> isDone = false;
    std::thread other([&] {
        for (std::size_t i = 0; !isDone; ++i) {
            transformsOnes(100 + i % 900);
        }
    });
    for (int forks = 0; forks < 8 && !HasFailure(); ++forks) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        EXPECT_TRUE(holdsInAChild([] { return transformsOnes(5000); }));
    }
    isDone = true;
    other.join();
}

TEST(HostProgram, AChildForkedDuringABatchGetsItsSettingOfOpenBlasBack) {
    const int before = openblas_get_num_threads();
    openblas_set_num_threads(2);
    const int chosen = openblas_get_num_threads();
    std::latch hasStarted(1);
    std::latch hasForked(1);
    std::thread other([&] {
        detail::forEachBlasTask(1, [&](std::size_t) {
            hasStarted.count_down();
            hasForked.wait();
        });
    });
    hasStarted.wait();
    EXPECT_TRUE(holdsInAChild([&] { return openblas_get_num_threads() == chosen; }));
    hasForked.count_down();
    other.join();
    openblas_set_num_threads(before);
}
#endif

TEST(HostProgram, KeepsItsThreadsAndItsOwnSettingOfOpenBlas) {
    const int before = openblas_get_num_threads();
    const std::size_t threads = detail::threadCount();
    std::atomic<std::size_t> started = 0;
    // Each task waits for the others, so they must all have a thread.
    detail::forEachBlasTask(threads, [&](std::size_t) {
        const GpuLab::CpuTimer waited;
        for (++started; started < threads && waited.elapsedMs() < 5000;) {
            std::this_thread::yield();
        }
        EXPECT_EQ(started, threads);
    });
    EXPECT_EQ(openblas_get_num_threads(), before);
    detail::forEachBlasTask(1, [](std::size_t) { openblas_set_num_threads(3); });
    EXPECT_EQ(openblas_get_num_threads(), 3);
    openblas_set_num_threads(before);
}

TEST(Auto, LeavesDoublesToTheCpuBesideAGeForce) {
    using namespace GpuLab::Testing;
    const double flops = 2 * std::pow(8192, 3);
    for (const GpuLab::detail::Card& card : {gtx1650, rtx4060, h200}) {
        EXPECT_TRUE(isGpuFaster(detail::costOfMatmul(flops, sizeof(float)), coldDesktop, card));
        EXPECT_EQ(isGpuFaster(detail::costOfMatmul(flops, sizeof(double)), coldDesktop, card),
                  card.hasFastDoubles());
        EXPECT_EQ(isGpuFaster(detail::costOfQr({8192, 8192}, sizeof(double)), coldDesktop, card),
                  card.hasFastDoubles());
        EXPECT_TRUE(
            isGpuFaster(detail::costOfSvd({4096, 4096}, 4096, sizeof(float)), coldDesktop, card));
        EXPECT_FALSE(isGpuFaster(detail::costOfSvd({8, 8}, 8, sizeof(float)), warmDesktop, card));
    }
}

TEST(Defaults, FitEveryCard) {
    for (const Ladders& ladders : {matmulLadders(), fftLadders(), qrLadders(), svdLadders(),
                                   cpLadders(), tuckerLadders(), trainLadders()}) {
        EXPECT_TRUE(GpuLab::Harness::defaultCasesFitEveryCard(ladders));
    }
}

} // namespace
} // namespace TensorKernels::Driver
