// launch: k<<<1, 96>>>(i32[96]=rand, i32[4])
// expect: clean
__global__ void k(const int* in, int* out) {
    __shared__ int total, most, count, bits;
    if (threadIdx.x == 0) total = most = count = bits = 0;
    __syncthreads();
    int v = in[threadIdx.x];
    atomicAdd(&total, v);
    atomicMax(&most, v);
    if (v > 99) atomicAdd(&count, 1);
    atomicOr(&bits, v);
    __syncthreads();
    if (threadIdx.x == 0) *(int4*)out = make_int4(total, most, count, bits);
}
