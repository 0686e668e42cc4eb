// launch: k<<<1, 32>>>(f32[32]=iota, f32[32])
// expect: clean
__global__ void k(const float* in, float* out) {
    float a = in[threadIdx.x] + 1, x = a;
    while (fabsf(x * x - a) > 1e-4f * a) x = 0.5f * (x + a / x);
    out[threadIdx.x] = x;
}
