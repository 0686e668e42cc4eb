// launch: k<<<1, 32>>>(f32[32]=rand)
// expect: clean
#include <cmath>
#include <cstdint>
#include <limits>
__global__ void k(float* x) {
    float v = x[threadIdx.x];
    x[threadIdx.x] = std::atan2(v, 1.0f) + std::hypot(v, v) + std::log1p(v * v) + std::expm1(v) + std::asin(v) + std::acos(v) + std::atan(v) + std::cbrt(v) + std::log10(2.0f)
      + std::exp2(v) + std::sinh(v) + std::cosh(v) + std::trunc(v) + std::copysign(1.0f, v) + std::erfc(v) + std::rint(v) + std::lround(v) + std::signbit(v) + std::sqrtf(2)
      + (v > std::numeric_limits<float>::lowest()) + M_PI_4 + M_LN10 + M_1_PI + M_2_PI + M_LOG10E + (UINT8_MAX + INT16_MAX + USHRT_MAX + SHRT_MIN + INT8_MIN + UINT16_MAX + (LONG_MAX > 1) + (SIZE_MAX > 1) + (ULONG_MAX > 1) + (INT64_MIN < 0) + SCHAR_MAX + FLT_MANT_DIG + (RAND_MAX > 1)) % 7;
}
