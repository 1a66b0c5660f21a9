// What fit.h declares.
#include <robust_gd/fit.h>

#include <string>

#include <gpulab/error.h>

namespace RobustGD {

const char* describe(Status status) {
    switch (status) {
    case Status::Ok:
        return "there is a fit";
    case Status::TooFewSamples:
        return "too few samples: a fit needs more of them than it has coefficients";
    case Status::Collinear:
        return "the predictors are collinear: one is constant, follows from the others, or has too "
               "few different values for the degree";
    case Status::Infinite:
        return "a value is infinite";
    case Status::OutOfRange:
        return "the numbers are too large or too small for this fit in double precision";
    case Status::Diverged:
        return "gradient descent diverged";
    case Status::BadOffsets:
        return "the model's offsets do not rise, or pass the end of the samples";
    }
    return "an unknown status";
}

const char* describe(Doubt doubt) {
    switch (doubt) {
    case Doubt::None:
        return "nothing casts doubt on the fit";
    case Doubt::ExactFit:
        return "over half of the rows fit exactly, so the others count as outliers and the "
               "standard "
               "errors mean little; if those rows are a floor, a ceiling or a default, leave them "
               "out";
    case Doubt::ManyOutliers:
        return "over a fifth of the rows are outliers, or half of those in one level of a "
               "category; unless that many are wrong, the model may not suit these rows";
    }
    return "an unknown doubt";
}

double Fit::predict(std::span<const double> x) const {
    if (centredCoefficients.empty()) {
        throw GpuLab::InputError(std::string("Fit::predict: there is no fit: ") + describe(status));
    }
    if (x.size() != centres.size()) {
        throw GpuLab::InputError("Fit::predict: the model has " + std::to_string(centres.size()) +
                                 " predictor(s), and x has " + std::to_string(x.size()));
    }
    double sum = 0;
    for (std::size_t j = centredCoefficients.size() - 1; j > 0; --j) {
        sum = x.size() == 1 ? (sum + centredCoefficients[j]) * (x[0] - centres[0])
                            : sum + centredCoefficients[j] * (x[j - 1] - centres[j - 1]);
    }
    return sum + centredCoefficients[0];
}

} // namespace RobustGD
