// launch: k<<<1, 1>>>(i32[1], 1)
// expect: clean
__global__ void k(int* out, unsigned state) {
    int draws = 0;
    do { state = state * 1664525u + 1013904223u; draws++; } while (state >> 16 != 77);
    *out = draws;
}
