// launch: k<<<4, 32>>>(i32[1]=zeros)
// expect: race
__global__ void k(int* n) {
    atomicAdd_block(n, 1);  // fault
}
