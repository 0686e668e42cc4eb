// launch: k<<<1, 128>>>(i32[128]=rand, i32[64])
// expect: clean
__global__ void k(const int* in, int* out) {
    __shared__ int own[64];
    if (threadIdx.x < 64) own[threadIdx.x] = 0;
    __syncthreads();
    int v = in[threadIdx.x];
    atomicAdd(&own[v % 64], v);
    atomicMax(&own[v % 4], 0);
    __syncthreads();
    if (threadIdx.x < 64) out[threadIdx.x] = own[threadIdx.x];
}
