#include "core/locks.h"

#ifndef _WIN32
#include <pthread.h>
#endif

namespace TensorKernels::detail {

Locks& locks() {
    static Locks& all = *new Locks; // Never destroyed: a plan may outlive main().
    return all;
}

#ifndef _WIN32
namespace {

void lockAll() {
    locks().keptPlans.lock();
    locks().fftwPlanner.lock();
    locks().openBlas.lock();
}

void unlockAll() {
    locks().openBlas.unlock();
    locks().fftwPlanner.unlock();
    locks().keptPlans.unlock();
}

[[maybe_unused]] const int locksForkWatch = pthread_atfork(lockAll, unlockAll, unlockAll);

} // namespace
#endif

} // namespace TensorKernels::detail
