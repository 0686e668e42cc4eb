// launch: k<<<1, 32>>>(i32[1]=zeros)
// expect: race
__global__ void k(int* n) {
    *n += 1;  // fault
}
