// launch: k<<<1, 32>>>(f32[1024]=rand, f32[32])
// expect: clean
__device__ float all(float4 v) { return v.x + v.y + v.z + v.w; }
__global__ void k(const float4* in, float* out) {
    __shared__ float4 s[256];
    int t = threadIdx.x;
    for (int i = t; i < 256; i += 32) s[i] = in[i];
    __syncthreads();
    out[t] = all(s[t / 2]) + all(s[t / 8 * 8 + 32]) + all(s[t / 2 * 8 + 64]) + all(s[t % 4 * 8 + 200]);
}
