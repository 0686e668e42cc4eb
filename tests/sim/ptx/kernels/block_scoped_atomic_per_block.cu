// launch: k<<<4, 64>>>(i32[4]=zeros)
// expect: clean
__global__ void k(int* n) {
    atomicAdd_block(&n[blockIdx.x], threadIdx.x);
}
