// The library within a program that does other things too.
#include <atomic>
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
TEST(HostProgram, MayForkAfterAThreadedTransform) {
    ASSERT_TRUE(transformsOnes(1 << 16));
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(transformsOnes(1 << 16) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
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

} // namespace
} // namespace TensorKernels::Driver
