// launch: pairs<<<2, 64>>>(f32[256]=rand, f32[128])
// expect: clean
__global__ void pairs(const float* in, float* out) {
    __shared__ float s[128];
    int t = threadIdx.x;
    s[t] = in[blockIdx.x * 128 + t];
    s[t + 64] = in[blockIdx.x * 128 + t + 64];
    __syncthreads();
    out[blockIdx.x * 64 + t] = s[2 * t] + s[2 * t + 1];
}
