// launch: k<<<1, 64>>>(f32[64]=rand, f32[64]=rand, f32[64], f32[64]=zeros)
// expect: clean
__global__ void k(const float* a, const float* b, float* out, float* other) {
    int t = threadIdx.x;
    if (t % 2) out[t] = a[t] * 2; else out[t] = b[t] + 1;
    if (a[t] > 0) other[t] = 1; else if (b[t] > 0) other[63 - t + (2 * t - 63)] = 2;
}
