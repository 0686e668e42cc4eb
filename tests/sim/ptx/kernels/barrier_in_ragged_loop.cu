// launch: k<<<1, 64>>>(f32[100]=rand, f32[64], 100)
// expect: barrier|race
__global__ void k(const float* in, float* out, int n) {
    __shared__ float s[64];
    float sum = 0;
    for (int i = threadIdx.x; i < n; i += 64) {
        s[threadIdx.x] = in[i];
        __syncthreads();  // fault
        sum += s[0];
        __syncthreads();
    }
    s[threadIdx.x] = sum;
    __syncthreads();  // fault
    out[threadIdx.x] = s[63 - threadIdx.x];
}
