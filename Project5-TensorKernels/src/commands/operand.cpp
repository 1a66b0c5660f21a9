#include "commands/operand.h"

namespace TensorKernels::Driver {
namespace {

template <class... Types>
bool holdsAny(const GpuLab::Files::Values& values) {
    return (std::holds_alternative<std::vector<Types>>(values) || ...);
}

} // namespace

bool Operand::isComplex() const {
    return holdsAny<std::complex<float>, std::complex<double>>(array.values);
}

bool Operand::isSingle() const {
    return holdsAny<float, std::complex<float>>(array.values);
}

void Operand::refuse(const std::string& cause) const {
    throw GpuLab::InputError(name + ": " + cause);
}

template <class To>
std::vector<To> Operand::takeUnchecked() {
    using Scalar = typename detail::RealOf<To>::Type;
    GpuLab::Files::Values taken = std::move(array.values);
    return std::visit(
        [&]<class From>(std::vector<From>& values) -> std::vector<To> {
            if constexpr (std::same_as<From, To>) {
                return std::move(values);
            } else if constexpr (GpuLab::Files::isComplex<From>) {
                refuse("the array is complex, and this takes a real one");
            } else {
                std::vector<To> result = resultOf<To>(shape());
                std::ranges::transform(values, result.begin(),
                                       [](From value) { return static_cast<Scalar>(value); });
                return result;
            }
        },
        taken);
}

template <class To>
std::vector<To> Operand::take(const char* remedy) {
    using Scalar = typename detail::RealOf<To>::Type;
    std::vector<To> entries = takeUnchecked<To>();
    // The library would count a stack's matrices along one axis.
    detail::TensorCall(name, GpuLab::Device::Cpu)
        .requireFinite("entry ", reinterpret_cast<const Scalar*>(entries.data()), shape(), {},
                       GpuLab::Files::isComplex<To> ? 2 : 1, remedy);
    return entries;
}

template std::vector<float> Operand::takeUnchecked();
template std::vector<double> Operand::takeUnchecked();
template std::vector<float> Operand::take(const char*);
template std::vector<double> Operand::take(const char*);
template std::vector<std::complex<float>> Operand::take(const char*);
template std::vector<std::complex<double>> Operand::take(const char*);

} // namespace TensorKernels::Driver
