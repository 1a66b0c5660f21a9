// The exponent has the sign of the inverse transform.
//
// Run: tensor_kernels -N 16
// Says: the error in bin
#include <cmath>
#include <complex>

#include <gpulab/submission.h>

void Submission::cpuFft(int rows, int columns, double* out, const double* in) {
    const double turn = 2 * std::acos(-1.0);
    for (int k = 0; k < rows * columns; ++k) {
        std::complex<double> sum;
        for (int i = 0; i < rows * columns; ++i) {
            const int down = i / columns * (k / columns) % rows;
            const int across = i % columns * (k % columns) % columns;
            sum += std::complex(in[2 * i], in[2 * i + 1]) *
                   std::polar(1.0, turn * down / rows + turn * across / columns);
        }
        out[2 * k] = sum.real();
        out[2 * k + 1] = sum.imag();
    }
}
