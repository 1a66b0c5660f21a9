// A right scan that takes 30 ms longer for an input that it has not just seen, as one with a cache
// does. That time must count.
#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>
#include <vector>

#include <gpulab/submission.h>

void Submission::cpuScan(int n, int* out, const int* in) {
    static std::vector<int> seen;
    if (!std::equal(seen.begin(), seen.end(), in, in + n)) {
        seen.assign(in, in + n);
        std::this_thread::sleep_for(std::chrono::milliseconds(n > 33 ? 30 : 0));
    }
    std::exclusive_scan(in, in + n, out, 0);
}
