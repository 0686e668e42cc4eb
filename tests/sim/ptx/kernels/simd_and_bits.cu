// launch: k<<<1, 32>>>(i32[33]=rand, i32[448])
// expect: clean
__global__ void k(const unsigned* in, unsigned* out) {
    int t = threadIdx.x;
    unsigned a = in[t] * 2654435761u, b = in[t + 1] * 40503u * 65599u;
    unsigned r[] = {__vadd4(a, b), __vabsdiffu4(a, b), __vmaxu2(a, b), __vsadu4(a, b), __vcmpgtu4(a, b), __vavgu4(a, b), __vaddss2(a, b),
        (unsigned)__dp2a_lo((int)a, (int)b, 1), __fns(a, 0, 3), (unsigned)__hadd((int)a, (int)b), __urhadd(a, b), (unsigned)__vimax3_s32(a, b, 7), __vminu4(a, b), __vsub2(a, b)};
    for (int i = 0; i < 14; i++) out[i * 32 + t] = r[i];
}
