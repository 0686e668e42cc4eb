// launch: pairs<<<2, 64, 512>>>(f32[256]=rand, f32[128])
// expect: clean
__global__ void pairs(const float* in, float* out) {
    extern __shared__ float s[];
    int t = threadIdx.x;
    s[2 * t] = in[blockIdx.x * 128 + 2 * t];
    s[2 * t + 1] = in[blockIdx.x * 128 + 2 * t + 1];
    __syncthreads();
    t = 63 - t;
    out[blockIdx.x * 64 + t] = s[2 * t] * s[2 * t + 1];
}
