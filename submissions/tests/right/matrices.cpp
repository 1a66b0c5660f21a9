// Plain right answers for Project 5.
#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <vector>

#include <gpulab/submission.h>

namespace {

using Pair = std::complex<double>;
using Column = std::vector<double>;

void transformLine(Pair* line, int length, int stride) {
    std::vector<Pair> turns(length);
    std::vector<Pair> bins(length);
    for (int i = 0; i < length; ++i) {
        turns[i] = std::polar(1.0, -2 * std::acos(-1.0) * i / length);
    }
    for (int k = 0; k < length; ++k) {
        for (int i = 0; i < length; ++i) {
            bins[k] += line[i * stride] * turns[i * k % length];
        }
    }
    for (int k = 0; k < length; ++k) {
        line[k * stride] = bins[k];
    }
}

std::vector<Column> columnsOf(int rows, int columns, const double* a) {
    std::vector<Column> all(columns, Column(rows));
    for (int i = 0; i < rows * columns; ++i) {
        all[i % columns][i / columns] = a[i];
    }
    return all;
}

double dot(const Column& a, const Column& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

void rotate(Column& a, Column& b, double angle) {
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    for (std::size_t i = 0; i < a.size(); ++i) {
        const double first = a[i];
        a[i] = cosine * first + sine * b[i];
        b[i] = cosine * b[i] - sine * first;
    }
}

} // namespace

void Submission::cpuFft(int rows, int columns, double* out, const double* in) {
    std::copy_n(in, 2 * rows * columns, out);
    Pair* const pairs = reinterpret_cast<Pair*>(out);
    for (int i = 0; i < rows; ++i) {
        transformLine(pairs + i * columns, columns, 1);
    }
    for (int j = 0; j < columns; ++j) {
        transformLine(pairs + j, rows, columns);
    }
}

// Gram-Schmidt, three times over for each column.
void Submission::cpuQr(int rows, int columns, double* q, double* r, const double* a) {
    std::vector<Column> basis = columnsOf(rows, columns, a);
    std::fill_n(r, columns * columns, 0.0);
    for (int j = 0; j < columns; ++j) {
        for (int turn = 0; turn < 3 * j; ++turn) {
            const double share = dot(basis[turn % j], basis[j]);
            r[turn % j * columns + j] += share;
            for (int i = 0; i < rows; ++i) {
                basis[j][i] -= share * basis[turn % j][i];
            }
        }
        r[j * columns + j] = std::sqrt(dot(basis[j], basis[j]));
        for (int i = 0; i < rows; ++i) {
            q[i * columns + j] = basis[j][i] /= r[j * columns + j];
        }
    }
}

// One-sided Jacobi. Each rotation leaves the longer column first.
void Submission::cpuSvd(int rows, int columns, double* u, double* s, double* vt, const double* a) {
    std::vector<Column> left = columnsOf(rows, columns, a);
    std::vector<Column> right(columns, Column(columns));
    for (int j = 0; j < columns; ++j) {
        right[j][j] = 1;
    }
    for (bool hasMoved = true; hasMoved;) {
        hasMoved = false;
        for (int p = 0; p < columns; ++p) {
            for (int q = p + 1; q < columns; ++q) {
                const double first = dot(left[p], left[p]);
                const double second = dot(left[q], left[q]);
                const double both = dot(left[p], left[q]);
                if (first < second || std::abs(both) > 2e-15 * std::sqrt(first * second)) {
                    const double angle = std::atan2(2 * both, first - second) / 2;
                    rotate(left[p], left[q], angle);
                    rotate(right[p], right[q], angle);
                    hasMoved = true;
                }
            }
        }
    }
    for (int j = 0; j < columns; ++j) {
        s[j] = std::sqrt(dot(left[j], left[j]));
        std::copy(right[j].begin(), right[j].end(), vt + j * columns);
        for (int i = 0; i < rows; ++i) {
            u[i * columns + j] = left[j][i] / s[j];
        }
    }
}
