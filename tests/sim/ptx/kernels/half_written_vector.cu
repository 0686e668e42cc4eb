// launch: k<<<1, 32>>>(f32[128])
// expect: uninitialized
__global__ void k(float4* out) {
    __shared__ float4 s[32];
    s[threadIdx.x].x = 1;
    s[threadIdx.x].y = 2;
    __syncthreads();
    out[threadIdx.x] = s[31 - threadIdx.x];  // fault
}
