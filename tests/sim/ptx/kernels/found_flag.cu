// launch: k<<<4, 64>>>(i32[256]=rand, i32[4], i32[1]=zeros)
// expect: clean
__global__ void k(const int* in, int* per_block, int* any) {
    __shared__ bool found;
    if (threadIdx.x == 0) found = false;
    __syncthreads();
    if (in[blockIdx.x * 64 + threadIdx.x] > 250) { found = true; *any = 1; }
    __syncthreads();
    if (threadIdx.x == 0) per_block[blockIdx.x] = found;
}
