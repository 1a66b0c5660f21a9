// One-sided Jacobi on the rows of square matrices. Rotating two rows makes them orthogonal, and
// sweeps over all pairs make them all so. Pairs that share no row can rotate at the same time, as
// the games of a tournament's round can.
//
// A player is two rows, and a table is a few lanes that hold two players in registers. In a round
// each table makes the four rotations between its players, and then hands one of them to its
// neighbour through shared memory. So a row moves once for four rotations, and half of them stay.
// The players meet in the odd-even ordering: they stand in a line, neighbours meet and swap places,
// and the tables alternate between the even and the odd gaps. A player of zeros, 0, fills the line.
//
//     round 0    [a b] [c d]  0
//     round 1     b  [a d] [c 0]
//     round 2    [b d] [a 0]  c          After five rounds all have met,
//     round 3     d  [b 0] [a c]         and the line is reversed.
//     round 4    [d 0] [b c]  a
//
// A small matrix needs one block at most, and several share one. A large one is cut into teams of
// players, and a block takes two teams (block Jacobi). The teams meet in the round-robin ordering,
// with a launch for each of its rounds.
#include <gpulab/detail/launch.cuh>
#include <gpulab/detail/warp.cuh>

#include "core/scaling.cuh"
#include "core/signals.h"
#include "svd/jacobi_plan.h"
#include "svd/rotation.cuh"

namespace TensorKernels::detail {
namespace {

template <class T>
struct JacobiLaunch {
    RowsJob<T> job;
    JacobiPlan plan;
    int* busySweeps; ///< For each matrix, how many sweeps have found that another must follow.
    Signals* signals;
    unsigned sweep; ///< The first of this launch.
    unsigned sweepsEnd;
    unsigned teamRound;
};

/// A lane's share of a row: every `lanes`th entry, and last the whole row's squared length.
template <class T, unsigned Entries>
using RowShare = T[Entries + 1];

template <class T>
struct alignas(2 * sizeof(T)) OfTwoRows {
    T first;
    T second;
};

template <class T, unsigned Entries>
class Table {
public:
    __device__ explicit Table(const JacobiLaunch<T>& launch)
        : launch_(launch), n_(static_cast<unsigned>(launch.job.n)), lanes_(launch.plan.lanes),
          tables_(launch.plan.tables), rotator_(n_) {
        const JacobiPlan& plan = launch.plan;
        const unsigned inBlock = threadIdx.x / lanes_ / tables_;
        matrix_ = std::size_t{blockIdx.x / plan.blocks} * plan.matrices + inBlock;
        exists_ = inBlock < plan.matrices && matrix_ < launch.job.count;
        table_ = threadIdx.x / lanes_ % tables_;
        lane_ = threadIdx.x % lanes_;
        seats_ = dynamicShared<OfTwoRows<T>>() + inBlock * (tables_ + 1) * lanes_ + lane_;

        // The teams' tournament: the last stays put, and the others move round a circle.
        const unsigned circle = 2 * plan.blocks - 1;
        const unsigned block = blockIdx.x % plan.blocks;
        homeTeam_ = (launch.teamRound + block) % circle;
        awayTeam_ = block == 0 ? circle : (launch.teamRound + circle - block) % circle;
    }

    __device__ void load() {
        forEachRow([&](Row& row, unsigned number) {
            const T* const from = shareOf(number);
            const unsigned end = endOf(number);
#pragma unroll
            for (unsigned i = 0; i < Entries; ++i) {
                row[i] = i * lanes_ < end ? from[i * lanes_] : 0;
            }
        });
    }

    __device__ void store() {
        forEachRow([&](Row& row, unsigned number) {
            T* const to = shareOf(number);
            const unsigned end = endOf(number);
#pragma unroll
            for (unsigned i = 0; i < Entries; ++i) {
                if (i * lanes_ < end) {
                    to[i * lanes_] = row[i];
                }
            }
            if (lane_ == 0 && end > 0) {
                launch_.job.squares[matrix_ * n_ + number] = row[Entries];
            }
        });
    }

    /// Whether a row of the block is so short that it counts as zero.
    __device__ bool hasZeroRow() {
        bool found = false;
        forEachRow([&](Row& row, unsigned number) {
            found |= endOf(number) > 0 && Rotator<T>::isNegligible(row[Entries] / 2);
        });
        return __syncthreads_or(found ? 1 : 0) != 0;
    }

    /// Rotations keep the squared lengths up to date, but with errors that add up.
    __device__ void measureRows() {
        forEachRow([&](Row& row, unsigned) { row[Entries] = sumOverLanes(dotOf(row, row), 1); });
    }

    /// Every player of the block meets every other, in the odd-even ordering.
    __device__ void playEveryone() {
        if (table_ + 1 == tables_) {
#pragma unroll
            for (unsigned i = 0; i <= Entries; ++i) {
                seatOf(tables_, i) = {};
            }
        }
        rotateTwo(home_[0], home_[1], away_[0], away_[1]);
        for (unsigned round = 0; round <= 2 * tables_; ++round) {
            meet();
            if (round % 2 == 0) {
                exchange(away_, table_, table_ + 1);
            } else {
                exchange(home_, table_ + 1, table_);
            }
        }
        const unsigned formerHome = homeTeam_;
        homeTeam_ = awayTeam_;
        awayTeam_ = formerHome;
        isReversed_ = !isReversed_;
    }

    /// Every player meets those of the other team, who move round the tables.
    __device__ void playOtherTeam() {
        for (unsigned round = 0, seat = table_; round < tables_; ++round) {
            meet();
            const unsigned next = seat + 1 == tables_ ? 0 : seat + 1;
            exchange(away_, seat, next);
            seat = next;
        }
    }

    /// For the whole block.
    __device__ bool needsSweep() {
        return __syncthreads_or(rotator_.takeNeedsSweep() && exists_ ? 1 : 0) != 0;
    }

private:
    using Row = RowShare<T, Entries>;
    using Player = Row[2];

    // Calls visit(row, its number in the matrix).
    template <class Visit>
    __device__ void forEachRow(Visit visit) {
        const unsigned place = isReversed_ ? tables_ - 1 - table_ : table_;
#pragma unroll
        for (unsigned side = 0; side < 2; ++side) {
            visit(home_[side], 2 * (homeTeam_ * tables_ + place) + side);
            visit(away_[side], 2 * (awayTeam_ * tables_ + place) + side);
        }
    }

    // This lane's first entry of a row, and how far the row goes on from there.
    __device__ T* shareOf(unsigned row) const {
        return launch_.job.rows + (matrix_ * n_ + row) * n_ + lane_;
    }
    __device__ unsigned endOf(unsigned row) const {
        return exists_ && row < n_ && lane_ < n_ ? n_ - lane_ : 0;
    }

    __device__ OfTwoRows<T>& seatOf(unsigned seat, unsigned i) const {
        return seats_[i * launch_.plan.seatLanes + seat * lanes_];
    }

    // A table next writes the seat that it has just read, so one barrier a round is enough.
    __device__ void exchange(Player& player, unsigned to, unsigned from) const {
#pragma unroll
        for (unsigned i = 0; i <= Entries; ++i) {
            seatOf(to, i) = {player[0][i], player[1][i]};
        }
        __syncthreads();
#pragma unroll
        for (unsigned i = 0; i <= Entries; ++i) {
            if (exists_) { // The spare lanes of the last warp may have no neighbour.
                const OfTwoRows<T> arrived = seatOf(from, i);
                player[0][i] = arrived.first;
                player[1][i] = arrived.second;
            }
        }
    }

    __device__ void meet() {
        rotateTwo(home_[0], away_[0], home_[1], away_[1]);
        rotateTwo(home_[0], away_[1], home_[1], away_[0]);
    }

    __device__ static T dotOf(const Row& x, const Row& y) {
        T sum = 0;
#pragma unroll
        for (unsigned i = 0; i < Entries; ++i) {
            sum += x[i] * y[i];
        }
        return sum;
    }

    __device__ T sumOverLanes(T value, unsigned firstDistance) const {
#pragma unroll
        for (unsigned distance = firstDistance; distance < warpLanes; distance *= 2) {
            if (distance < lanes_) {
                value += __shfl_xor_sync(allLanes, value, distance);
            }
        }
        return value;
    }

    __device__ static T ofNeighbour(T value) { return __shfl_xor_sync(allLanes, value, 1); }

    // Rotates a with b, and c with d. Choosing a rotation costs as much as applying it, so the
    // even lanes choose the first while the odd ones choose the second.
    __device__ void rotateTwo(Row& a, Row& b, Row& c, Row& d) {
        const bool isEven = lane_ % 2 == 0;
        const T ab = dotOf(a, b);
        const T cd = dotOf(c, d);
        const T dot = sumOverLanes((isEven ? ab : cd) + ofNeighbour(isEven ? cd : ab), 2);
        const Rotation<T> own = rotator_.choose(isEven ? a[Entries] : c[Entries],
                                                isEven ? b[Entries] : d[Entries], dot);
        const Rotation<T> other{ofNeighbour(own.cosine), ofNeighbour(own.sine),
                                ofNeighbour(own.transfer)};
        rotate(a, b, isEven ? own : other);
        rotate(c, d, isEven ? other : own);
    }

    __device__ static void rotate(Row& x, Row& y, Rotation<T> rotation) {
#pragma unroll
        for (unsigned i = 0; i < Entries; ++i) {
            rotation.apply(x[i], y[i]);
        }
        // Cancellation can make one negative, and the next sweep measures it again.
        x[Entries] = fabs(x[Entries] - rotation.transfer);
        y[Entries] = fabs(y[Entries] + rotation.transfer);
    }

    Player home_;
    Player away_;
    const JacobiLaunch<T>& launch_;
    unsigned n_;
    unsigned lanes_;
    unsigned tables_; // Of a matrix in this block.
    Rotator<T> rotator_;
    std::size_t matrix_;
    bool exists_;
    unsigned table_;
    unsigned lane_;
    OfTwoRows<T>* seats_;
    unsigned homeTeam_;
    unsigned awayTeam_;
    bool isReversed_ = false;
};

template <class T, unsigned Entries>
__global__ void __launch_bounds__(mostJacobiThreads(Entries * sizeof(T)))
    playRounds(const JacobiLaunch<T> launch) {
    const bool isAlone = launch.plan.blocks == 1;
    int* const sweeps = &launch.busySweeps[blockIdx.x / launch.plan.blocks];
    if (!isAlone && *sweeps < static_cast<int>(launch.sweep)) {
        return; // This matrix has converged.
    }
    Table<T, Entries> table(launch);
    table.load();
    bool needsSweep = true;
    for (unsigned sweep = launch.sweep; needsSweep && sweep < launch.sweepsEnd; ++sweep) {
        table.measureRows();
        launch.teamRound == 0 ? table.playEveryone() : table.playOtherTeam();
        needsSweep = table.needsSweep();
    }
    table.store();
    if (table.hasZeroRow() && !needsSweep && threadIdx.x == 0) {
        launch.signals->singular = 1;
    }
    const auto done = static_cast<int>(launch.sweepsEnd);
    if (needsSweep && threadIdx.x == 0 && atomicMax(sweeps, done) < done) {
        launch.signals->unfinished = 1;
    }
}

// A block takes a matrix.
template <class T>
__global__ void scaleMatrices(const T* from, RowsJob<T> job, int* busySweeps) {
    const auto size = static_cast<unsigned>(job.n * job.n);
    const std::size_t first = std::size_t{blockIdx.x} * size;
    const T factor = scalingByBlock(from + first, size).down();
#pragma unroll 4
    for (unsigned i = threadIdx.x; i < size; i += blockDim.x) {
        job.rows[first + i] = from[first + i] * factor * jacobiScale;
    }
    if (threadIdx.x == 0) {
        busySweeps[blockIdx.x] = 0;
    }
}

template <class T, std::size_t Choice = 0>
void launchRounds(const JacobiLaunch<T>& launch) {
    constexpr unsigned entries = jacobiEntries[Choice];
    const JacobiPlan& plan = launch.plan;
    if (plan.entries == entries) {
        if (launch.sweep == 0 && launch.teamRound == 0) {
            allowSharedBytes(playRounds<T, entries>, GpuLab::gpuInfo().sharedBytesPerBlock);
        }
        playRounds<T, entries><<<blocksFor(launch.job.count, plan.matrices) * plan.blocks,
                                 plan.threads, plan.sharedBytes, launch.job.stream>>>(launch);
        GpuLab::checkLaunch("playRounds");
    } else if constexpr (Choice + 1 < jacobiEntries.size()) {
        launchRounds<T, Choice + 1>(launch);
    }
}

} // namespace

template <class T>
bool orthogonaliseRows(const T* from, const RowsJob<T>& job, const JacobiPlan& plan,
                       unsigned mostSweeps) {
    const DeviceScratch<int> busySweeps(job.count, job.stream);
    const unsigned warps = std::min(blocksFor(job.n * job.n, std::size_t{8} * warpLanes), 32U);
    scaleMatrices<<<static_cast<unsigned>(job.count), warps * warpLanes, 0, job.stream>>>(
        from, job, busySweeps.data());

    // A block that has its matrices to itself needs the host for nothing between the sweeps.
    const unsigned sweepsAtOnce = plan.blocks == 1 ? mostSweeps : 1;
    for (unsigned sweep = 0; sweep < mostSweeps; sweep += sweepsAtOnce) {
        for (unsigned teamRound = 0; teamRound < 2 * plan.blocks - 1; ++teamRound) {
            launchRounds<T>({job, plan, busySweeps.data(), ownSignals(), sweep,
                             sweep + sweepsAtOnce, teamRound});
        }
        if (!awaitSignal(&Signals::unfinished, job.stream)) {
            return std::exchange(ownSignals()->singular, 0) != 0;
        }
    }
    throw notConvergedIn(mostSweeps);
}

template bool orthogonaliseRows(const float*, const RowsJob<float>&, const JacobiPlan&, unsigned);
template bool orthogonaliseRows(const double*, const RowsJob<double>&, const JacobiPlan&, unsigned);

} // namespace TensorKernels::detail
