// Four doubles that are added and multiplied side by side. Floating-point addition is not
// associative, so a compiler may not split one sum over a vector's lanes by itself; here the four
// sums are spelled out. The bits are then the same with SSE2, with AVX2 and with no vectors at all.
#pragma once

#include <cstddef>
#include <cstring>

namespace LinReg::detail {

struct Lanes {
    static constexpr std::size_t count = 4;

#ifdef __GNUC__
    using Vector [[gnu::vector_size(count * sizeof(double))]] = double;
    Vector lane;

    void operator+=(const Lanes& other) { lane += other.lane; }
    void operator-=(const Lanes& other) { lane -= other.lane; }
    void operator*=(const Lanes& other) { lane *= other.lane; }
#else
    double lane[count];

    void operator+=(const Lanes& other) {
        combine(other, [](double& a, double b) { a += b; });
    }
    void operator-=(const Lanes& other) {
        combine(other, [](double& a, double b) { a -= b; });
    }
    void operator*=(const Lanes& other) {
        combine(other, [](double& a, double b) { a *= b; });
    }

    template <class Operation>
    void combine(const Lanes& other, Operation operation) {
        for (std::size_t i = 0; i < count; ++i) {
            operation(lane[i], other.lane[i]);
        }
    }
#endif

    static Lanes all(double value) {
        const double values[count]{value, value, value, value};
        return load(values);
    }

    static Lanes load(const double* from) {
        Lanes lanes;
        std::memcpy(&lanes.lane, from, sizeof(lanes.lane));
        return lanes;
    }

    double total() const { return (lane[0] + lane[1]) + (lane[2] + lane[3]); }
};

inline Lanes operator-(const Lanes& a, const Lanes& b) {
    Lanes result = a;
    result -= b;
    return result;
}

inline Lanes operator*(const Lanes& a, const Lanes& b) {
    Lanes result = a;
    result *= b;
    return result;
}

inline Lanes operator-(const Lanes& a, double b) {
    return a - Lanes::all(b);
}

inline Lanes operator*(const Lanes& a, double b) {
    return a * Lanes::all(b);
}

} // namespace LinReg::detail
