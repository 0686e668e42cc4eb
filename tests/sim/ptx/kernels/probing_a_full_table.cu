// launch: k<<<1, 1>>>(i32[10]=iota, i32[1], 99)
// expect: timeout
__global__ void k(const int* table, int* out, int key) {
    int slot = 0;
    while (table[slot] != key) slot = (slot + 3) % 10;  // fault
    *out = slot;
}
