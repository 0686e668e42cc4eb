// launch: k<<<1, 32>>>(f32[32]=rand, f32[32], i64[32])
// expect: clean
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>
#include <cuda.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
using namespace std;
__global__ void k(const float* in, float* out, std::int64_t* big) {
    std::size_t t = threadIdx.x;
    static_assert(std::is_same<float, float>::value, "");
    float v = std::fabs(in[t]) + std::sqrt(2.0f) + std::exp(in[t]) + (float)M_PI + CUDART_PI_F;
    out[t] = min(v, FLT_MAX) + std::pow(v, 2.0f) + (std::isnan(v) ? 1 : 0) + std::floor(v);
    uint32_t bits;
    memcpy(&bits, &in[t], 4);
    big[t] = INT_MAX + (int64_t)bits + abs(-3) + UINT32_MAX;
}
