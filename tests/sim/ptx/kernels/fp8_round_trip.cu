// launch: k<<<1, 64>>>(f32[64]=rand, f32[128])
// expect: clean
#include <cuda_fp8.h>
__global__ void k(const float* in, float* out) {
    float v = in[threadIdx.x] * 600;
    out[threadIdx.x] = float(__nv_fp8_e4m3(v));
    out[64 + threadIdx.x] = float(__nv_fp8_e5m2(v));
}
