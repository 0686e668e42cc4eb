// launch: total<<<1, 128>>>(f32[128]=rand, f32[1])
// expect: clean
__global__ void total(const float* in, float* out) {
    __shared__ float part[32];
    float v = in[threadIdx.x];
    for (int d = 16; d; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = v;
    __syncthreads();
    if (threadIdx.x < 32) {
        v = part[threadIdx.x];
        for (int d = 2; d; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
        if (threadIdx.x == 0) *out = v;
    }
}
