// launch: k<<<1, 32>>>(f32[32])
// expect: clean
__global__ void k(float* x) { x[threadIdx.x] = 1; }
int main() {
    int n = 0;
#ifdef BIG
    for (int i = 0; i < 100; i++) {
#else
    for (int i = 0; i < 10; i++) {
#endif
        n++;
    }
}
