// launch: k<<<64, 256>>>(f32[16384]=zeros, 100000000)
// expect: unavailable, naming limit
__global__ void k(float* x, int n) {
    float v = threadIdx.x;
    for (int i = 0; i < n; i++) v = v * 0.5f + 1;
    x[blockIdx.x * 256 + threadIdx.x] = v;
}
