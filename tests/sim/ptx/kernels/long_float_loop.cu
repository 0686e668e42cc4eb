// launch: k<<<1, 2>>>(f32[2], 20000)
// expect: clean
__global__ void k(float* out, float end) {
    float sum = 0;
    for (float x = threadIdx.x; x < end; x += 1.0f) sum += 0.25f;
    out[threadIdx.x] = sum;
}
