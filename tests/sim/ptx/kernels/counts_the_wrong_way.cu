// launch: k<<<1, 32>>>(f32[32], 10)
// expect: timeout
__global__ void k(float* out, float end) {
    float sum = 0;
    for (float x = 0; x < end; x -= 1) sum += x;  // fault
    out[threadIdx.x] = sum;
}
