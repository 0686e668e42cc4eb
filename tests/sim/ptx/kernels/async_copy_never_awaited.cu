// launch: k<<<1, 64>>>(f32[64]=rand, f32[64])
// expect: race|uninitialized
#include <cuda_pipeline.h>
__global__ void k(const float* in, float* out) {
    __shared__ float s[64];
    __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], 4);  // fault
    __pipeline_commit();
    __syncthreads();
    out[threadIdx.x] = s[63 - threadIdx.x];  // fault
}
