// launch: fours<<<1, 64>>>(f32[256]=rand, f32[256])
// expect: clean
__global__ void fours(const float* in, float* out) {
    __shared__ float s[256];
    int t = threadIdx.x;
    for (int j = 0; j < 4; j++) s[4 * t + j] = in[j * 64 + t];
    __syncthreads();
    for (int j = 0; j < 4; j++) out[j * 64 + t] = s[j * 64 + t];
}
