/* Included before each source file of an AddressSanitizer build, which is linked with --wrap=main.
   Pointers that `main` leaves on the stack would make the blocks that it leaked look reachable. */
#ifndef __ASSEMBLER__
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif

int __real_main(int, char **, char **);

__attribute__((noinline, no_sanitize_address)) static void __markwell_clear_stack(void) {
    volatile long __words[8192];
    int __at;
    for (__at = 0; __at < 8192; __at++) __words[__at] = 0;
}

/* The top of a frame has gaps that the loop above misses, so `main` runs further down. */
__attribute__((noinline, no_sanitize_address)) static int __markwell_call_main(int __count, char **__values, char **__env) {
    volatile long __gap[32] = {0};
    return __real_main(__count, __values, __env) + (int)__gap[0];
}

__attribute__((weak)) int __wrap_main(int __count, char **__values, char **__env) {
    int __status = __markwell_call_main(__count, __values, __env);
    __markwell_clear_stack();
    return __status;
}

#ifdef __cplusplus
}
#endif
#endif
