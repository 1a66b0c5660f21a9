// Without a CUDA toolkit, a CIS 565 folder's cpu.cu is compiled as C++, with the headers here.
#include <cpu.cu> // NOLINT(bugprone-suspicious-include)
