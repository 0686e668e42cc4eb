// launch: sum<<<1, 64>>>(f32[256]=rand, f32[64], 4)
// expect: clean
#include <cuda_pipeline.h>
__global__ void sum(const float* in, float* out, int tiles) {
    __shared__ float s[2][64];
    int t = threadIdx.x;
    float total = 0;
    __pipeline_memcpy_async(&s[0][t], &in[t], 4);
    __pipeline_commit();
    for (int i = 0; i < tiles; i++) {
        if (i + 1 < tiles) __pipeline_memcpy_async(&s[(i + 1) % 2][t], &in[(i + 1) * 64 + t], 4);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        total += s[i % 2][63 - t];
        __syncthreads();
    }
    out[t] = total;
}
