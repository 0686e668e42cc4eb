// launch: k<<<1, 32>>>(f32[32]=rand, f32[32])
// expect: uninitialized
#include <cuda_pipeline.h>
__global__ void k(const float* in, float* out) {
    __shared__ float s[32];
    __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], 4);  // fault
    __pipeline_commit();
    __pipeline_wait_prior(1);
    out[threadIdx.x] = s[threadIdx.x];
}
