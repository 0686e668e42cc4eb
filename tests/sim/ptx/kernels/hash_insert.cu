// launch: k<<<2, 64>>>(i32[128]=rand, i32[512]=zeros, i32[1]=zeros)
// expect: clean
__global__ void k(const int* keys, int* table, int* distinct) {
    int key = keys[blockIdx.x * 64 + threadIdx.x] + 1;
    for (int slot = key * 2 % 512;; slot = (slot + 1) % 512) {
        int old = atomicCAS(&table[slot], 0, key);
        if (old == 0) atomicAdd(distinct, 1);
        if (old == 0 || old == key) return;
    }
}
