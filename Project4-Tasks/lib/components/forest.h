// Union-find without locks, for any number of threads on either processor.
//
// Each set is a tree, and a vertex's label is its parent. A parent is never larger than its child,
// so there are no cycles and a root is the smallest vertex of its set. Only a root's label needs an
// atomic change: any other is always a smaller member of the same set, so a
// thread that reads an old value still climbs to the right root.
#pragma once

#include <atomic>

#include <gpulab/detail/host_device.h>

#include "components/rungs.h"

namespace Tasks::detail {

class Forest {
public:
    GPULAB_HOST_DEVICE explicit Forest(Vertex* labels) : labels_(labels) {}

    GPULAB_HOST_DEVICE Vertex parentOf(Vertex vertex) const {
#ifdef __CUDA_ARCH__
        // It may be an old value from L1. That spares L2 every thread's read of the giant's root.
        return __ldca(labels_ + vertex);
#else
        return std::atomic_ref(labels_[vertex]).load(std::memory_order_relaxed);
#endif
    }

    GPULAB_HOST_DEVICE void unite(Vertex first, Vertex second) const {
        Vertex a = parentOf(first);
        Vertex b = parentOf(second);
        while (a != b) {
            a = rootOf(a);
            b = rootOf(b);
            const Vertex low = a < b ? a : b;
            const Vertex high = a < b ? b : a;
            // If another thread was first, go on from the parent that it gave.
            const Vertex before = low == high ? high : adopt(high, low);
            a = low;
            b = before == high ? low : before;
        }
    }

    /// Points a vertex at its root, and returns whether it is one. No thread may unite meanwhile.
    /// It notes each step, so that others, climbing through it, double their stride.
    GPULAB_HOST_DEVICE bool flatten(Vertex vertex) const {
        Vertex parent = parentOf(vertex);
        if (parent == vertex) {
            return true;
        }
        for (Vertex above = parentOf(parent); above != parent; above = parentOf(parent)) {
            parent = above;
            setParent(vertex, parent);
        }
        return false;
    }

private:
    // On the way, each vertex is pointed at its grandparent, which halves the next climb.
    GPULAB_HOST_DEVICE Vertex rootOf(Vertex vertex) const {
        for (Vertex parent = parentOf(vertex); parent != vertex;) {
            const Vertex above = parentOf(parent);
            if (above != parent) {
                setParent(vertex, above);
            }
            vertex = parent;
            parent = above;
        }
        return vertex;
    }

    GPULAB_HOST_DEVICE void setParent(Vertex vertex, Vertex parent) const {
#ifdef __CUDA_ARCH__
        __stcg(labels_ + vertex, parent);
#else
        std::atomic_ref(labels_[vertex]).store(parent, std::memory_order_relaxed);
#endif
    }

    // Sets the parent of `root` if it still is one. Returns the parent that it had.
    GPULAB_HOST_DEVICE Vertex adopt(Vertex root, Vertex parent) const {
#ifdef __CUDA_ARCH__
        return atomicCAS(labels_ + root, root, parent);
#else
        std::atomic_ref(labels_[root])
            .compare_exchange_strong(root, parent, std::memory_order_relaxed);
        return root;
#endif
    }

    Vertex* labels_;
};

} // namespace Tasks::detail
