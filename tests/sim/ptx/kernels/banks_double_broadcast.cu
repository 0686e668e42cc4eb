// launch: k<<<1, 32>>>(f64[256]=rand, f64[32])
// expect: clean
__global__ void k(const double* in, double* out) {
    __shared__ double s[256];
    int t = threadIdx.x;
    for (int i = t; i < 256; i += 32) s[i] = in[i];
    __syncthreads();
    out[t] = s[t / 2] + s[(t / 2) * 16 + 3] + s[t / 16 * 16 + 64] + s[(t % 2) * 16 + 128] + s[t / 4 * 2 + 200];
}
