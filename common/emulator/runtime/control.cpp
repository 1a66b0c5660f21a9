#include <gpulab/detail/emulator.h>

#include "accesses.h"
#include "counters.h"
#include "races.h"

namespace GpuLab::Emulator {
namespace {

class TheControl final : public Control {
public:
    void listen(Listener listener) override { setListener(std::move(listener)); }
    void watch(bool isOn) override { isWatching = isOn; }
    void allowGlobalRaces(bool isAllowed) override { allowsGlobalRaces = isAllowed; }
    Counts takeCounts() override { return counters.take(); }

    void expose(const void* data, std::size_t bytes) override {
        Array& array = *arena.arrayAt(data);
        array.forget();
        array.begin = array.offsetOf(data);
        array.end = array.begin + bytes;
    }

    std::string whereabouts() override { return grid != nullptr ? lineOf(lastSite) : ""; }
};

} // namespace
} // namespace GpuLab::Emulator

[[gnu::visibility("default")]] GpuLab::Emulator::Control* gpulabEmulator() {
    static GpuLab::Emulator::TheControl control;
    return &control;
}
