#include "tensor/modes.h"

#include <cblas.h>

#include "core/openblas.h"
#include "qr/gram.h"

namespace TensorKernels::detail {
namespace {

// A task's fibres fit the second-level cache, unless that would leave BLAS too few.
Chunks tasksOver(std::size_t fibres, std::size_t size) {
    return {fibres, std::max<std::size_t>(128, (std::size_t{1} << 15) / size / 8 * 8)};
}

// Calls visit(first, count) for each run of fibres that lie side by side.
template <class Visit>
void forEachRun(ModeView view, std::size_t first, std::size_t last, Visit visit) {
    while (first < last) {
        const std::size_t count = std::min(last - first, view.after - first % view.after);
        visit(first, count);
        first += count;
    }
}

template <class T>
void multiplySome(const ModeProduct<T>& product, std::size_t first, std::size_t last) {
    const auto gemm = forType<T>(cblas_sgemm, cblas_dgemm);
    const ModeView view = product.view;
    const auto size = static_cast<int>(view.size);
    const auto after = static_cast<int>(view.after);
    const auto rank = static_cast<int>(product.rank);
    if (after == 1) {
        gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, static_cast<int>(last - first), rank, size,
             1, product.x + first * size, size, product.matrix, rank, 0, product.out + first * rank,
             rank);
        return;
    }
    forEachRun(view, first, last, [&](std::size_t fibre, std::size_t count) {
        const T* const x = product.x + view.startOf(fibre);
        if (product.movesLast) {
            gemm(CblasRowMajor, CblasTrans, CblasNoTrans, static_cast<int>(count), rank, size, 1, x,
                 after, product.matrix, rank, 0, product.out + fibre * rank, rank);
        } else {
            gemm(CblasRowMajor, CblasTrans, CblasNoTrans, rank, static_cast<int>(count), size, 1,
                 product.matrix, rank, x, after, 0,
                 product.out + ModeView{view.before, product.rank, view.after}.startOf(fibre),
                 after);
        }
    });
}

template <class T>
void gatherSome(const Fibres<T>& fibres, T* to) {
    const ModeView view = fibres.view;
    forEachRun(view, fibres.first, fibres.first + fibres.count,
               [&](std::size_t fibre, std::size_t count) {
                   copyMatrix<T>({.from = fibres.x + view.startOf(fibre),
                                  .rows = view.size,
                                  .columns = count,
                                  .to = to + (fibre - fibres.first) * view.size,
                                  .transposes = true,
                                  .pitch = view.after},
                                 {});
               });
}

// The parts are as many on any machine, so that the sum's bits are the same. A large Gram matrix is
// one part, and OpenBLAS shares that out.
template <class T>
void gramOnCpu(const T* x, ModeView view, double* gram) {
    const std::size_t area = view.size * view.size;
    const bool isLarge = view.size > 512;
    const Chunks pieces{view.fibres(), isLarge ? 2048 : 2 * tasksOver(0, view.size).length};
    const std::size_t parts =
        isLarge ? 1
                : std::clamp<std::size_t>(view.fibres() / (8 * view.size), 1,
                                          std::min<std::size_t>(pieces.count(), 32));
    std::vector<double> sums(parts * area);
    const auto sumPart = [&](std::size_t part) {
        GrowingWorkspace<T> room({});
        for (std::size_t piece = part; piece < pieces.count(); piece += parts) {
            const Fibres<T> some{x, view, pieces.begin(piece),
                                 pieces.end(piece) - pieces.begin(piece)};
            addGramOnCpu<T>({fibresAsRows(some, room, {}), some.count}, view.size,
                            &sums[part * area]);
        }
    };
    isLarge ? sumPart(0) : forEachBlasTask(parts, sumPart);
    std::copy_n(sums.begin(), area, gram);
    for (std::size_t part = 1; part < parts; ++part) {
        std::transform(gram, gram + area, &sums[part * area], gram, std::plus{});
    }
}

// rowsOf(some fibres) returns them as a matrix, and is given an eighth of them at a time.
template <class T, class RowsOf>
void gramByPieces(const T* x, ModeView view, double* gram, GpuLab::Stream stream, RowsOf rowsOf) {
    constexpr std::size_t leastInPiece = std::size_t{1} << 22; // Fewer would not fill the GPU.
    fillDeviceBytes(gram, 0, view.size * view.size * sizeof(double), stream);
    const Chunks pieces{view.fibres(),
                        std::max((view.fibres() + 7) / 8, leastInPiece / view.size + 1)};
    for (std::size_t piece = 0; piece < pieces.count(); ++piece) {
        const Fibres<T> some{x, view, pieces.begin(piece), pieces.end(piece) - pieces.begin(piece)};
        [[maybe_unused]] const auto* const rows = rowsOf(some);
        GPULAB_ON_GPU(
            addGramOnGpu(RowBlock<std::remove_pointer_t<decltype(rows)>>{rows, some.count},
                         view.size, gram, stream));
    }
}

} // namespace

ModeView viewAlong(const Shape& shape, std::size_t first, std::size_t last) {
    ModeView view{1, 1, 1};
    for (std::size_t mode = 0; mode < shape.size(); ++mode) {
        (mode < first ? view.before : mode < last ? view.size : view.after) *= shape[mode];
    }
    return view;
}

template <class T>
void multiplyFibres(const ModeProduct<T>& product, Place place) {
    if (place.onGpu) {
        GPULAB_ON_GPU(GpuModes<T>::multiplyFibres(product, place.stream));
        return;
    }
    const std::size_t fibres = product.view.fibres();
    const Chunks tasks = product.view.entries() <= mostForOneThread
                             ? Chunks{fibres, fibres}
                             : tasksOver(fibres, product.view.size);
    forEachBlasTask(tasks.count(), [&](std::size_t task) {
        multiplySome(product, tasks.begin(task), tasks.end(task));
    });
}

template <class T>
void gatherFibres(const Fibres<T>& fibres, T* to, Place place) {
    if (place.onGpu) {
        GPULAB_ON_GPU(GpuModes<T>::gatherFibres(fibres, to, place.stream));
        return;
    }
    const Chunks tasks = tasksOver(fibres.count, fibres.view.size);
    parallelFor(tasks.count(), [&](std::size_t task, std::size_t) {
        const std::size_t first = tasks.begin(task);
        gatherSome<T>({fibres.x, fibres.view, fibres.first + first, tasks.end(task) - first},
                      to + first * fibres.view.size);
    });
}

template <class T>
void gramOfFibres(const T* x, ModeView view, double* gram, Place place) {
    if (!place.onGpu) {
        gramOnCpu(x, view, gram);
        return;
    }
    // The fibres are taken where they lie if a few hundred parts keep each sum short. A narrow
    // matrix is summed more exactly as rows.
    const bool areSumsShort = view.fibres() <= 4096 * view.size;
    if (view.before == 1 && areSumsShort && view.size > 32) {
        GPULAB_ON_GPU(GpuModes<T>::gramOfColumns(x, view, gram, place.stream));
        return;
    }
    if (view.after == 1 && areSumsShort) {
        fillDeviceBytes(gram, 0, view.size * view.size * sizeof(double), place.stream);
        GPULAB_ON_GPU(addGramOnGpu<T>({x, view.before}, view.size, gram, place.stream));
        return;
    }
    GrowingWorkspace<T> room(place);
    gramByPieces(x, view, gram, place.stream,
                 [&](const Fibres<T>& some) { return fibresAsRows(some, room, place); });
}

void gramInDoubles(const float* x, ModeView view, double* gram, GpuLab::Stream stream) {
    GrowingWorkspace<double> room({true, stream});
    gramByPieces(x, view, gram, stream, [&](const Fibres<float>& some) {
        double* const rows = room.get(some.count * view.size);
        GPULAB_ON_GPU(GpuModes<float>::gatherAsDoubles(some, rows, stream));
        return rows;
    });
}

template void multiplyFibres(const ModeProduct<float>&, Place);
template void multiplyFibres(const ModeProduct<double>&, Place);
template void gatherFibres(const Fibres<float>&, float*, Place);
template void gatherFibres(const Fibres<double>&, double*, Place);
template void gramOfFibres(const float*, ModeView, double*, Place);
template void gramOfFibres(const double*, ModeView, double*, Place);

} // namespace TensorKernels::detail
