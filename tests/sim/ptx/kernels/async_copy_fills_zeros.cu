// launch: k<<<1, 64>>>(f32[200]=rand, f32[256], 50)
// expect: clean
#include <cuda_pipeline.h>
__global__ void k(const float4* in, float4* out, int n) {
    __shared__ float4 s[64];
    int t = threadIdx.x;
    __pipeline_memcpy_async(&s[t], &in[min(t, n - 1)], 16, t < n ? 0 : 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[t] = s[63 - t];
}
