// launch: norm<<<4, 64>>>(f16[512]=rand, f16[512], 64)
// expect: clean
#include <cuda_fp16.h>
template <typename T> __inline__ __device__ T block_sum(T v) {
    static __shared__ T part[32];
    int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    for (int d = warpSize / 2; d; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    if (lane == 0) part[warp] = v;
    __syncthreads();
    v = threadIdx.x < blockDim.x / warpSize ? part[lane] : 0;
    if (warp == 0)
        for (int d = warpSize / 2; d; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    return v;
}
__global__ void norm(const half2* in, half2* out, int n) {
    __shared__ float mean;
    float2 v = __half22float2(in[blockIdx.x * n + threadIdx.x]);
    float sum = block_sum(v.x + v.y);
    if (threadIdx.x == 0) mean = sum / (2 * n);
    __syncthreads();
    out[blockIdx.x * n + threadIdx.x] = __hsub2(in[blockIdx.x * n + threadIdx.x], __float2half2_rn(mean));
}
