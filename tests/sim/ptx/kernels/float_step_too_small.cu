// launch: k<<<1, 32>>>(f32[32], 1e9)
// expect: timeout
__global__ void k(float* out, float end) {
    float x = 1e8f;
    while (x < end) x += 1.0f;  // fault
    out[threadIdx.x] = x;
}
