// launch: k<<<1, 32>>>(i32[32])
// expect: uninitialized
__global__ void k(int* out) {
    out[threadIdx.x] |= 1 << threadIdx.x;  // fault
}
