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

__attribute__((weak)) int __wrap_main(int __count, char **__values, char **__env) {
    int __status = __real_main(__count, __values, __env);
    __markwell_clear_stack();
    return __status;
}

#ifdef __cplusplus
}
#endif
#endif
