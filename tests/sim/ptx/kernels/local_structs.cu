// launch: k<<<1, 32>>>(i32[32]=rand, i32[32])
// expect: clean
struct Stack { int size; int items[9]; char tags[5]; };
__device__ __noinline__ int total(const int* from, const int* to) { int s = 0; while (from != to) s += *from++; return s; }
__device__ __noinline__ void bump(int& a, char* c) { a++; c[-1]++; }
__global__ void k(const int* in, int* out) {
    Stack s; int a[7], grid[3][5], lone = 4; double d[3];
    int v = in[threadIdx.x];
    for (int i = 0; i < 9; i++) s.items[i] = v + i;
    for (int i = 0; i < 5; i++) s.tags[i] = i;
    s.size = 1;
    for (int i = 6; i >= 0; i--) a[(i + v) % 7] = i;
    for (int i = 0; i < 15; i++) grid[i / 5][i % 5] = i * v;
    for (int i = 0; i < 3; i++) d[(i + v) % 3] = i;
    bump(lone, s.tags + 3); bump(s.items[4], s.tags + 5); bump(a[6], &s.tags[1]);
    out[threadIdx.x] = total(&s.size, &s.items[9]) + total(a + 2, a + 7) + total(&grid[1][0] - 2, &grid[2][5]) + lone + s.tags[v % 5] + d[v % 3] + (int)(sin(v * 1e6) * 0);
}
