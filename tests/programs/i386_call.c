/* Calls getpid through the i386 gate, and prints "ok" or the errno's name. */
#include <stdio.h>
#include <string.h>

enum {
    I386_GETPID = 20
};

int main(void)
{
    int result = I386_GETPID;
    __asm__ volatile("int $0x80" : "+a"(result) : : "r8", "r9", "r10", "r11", "memory");
    puts(result < 0 ? strerrorname_np(-result) : "ok");
    return 0;
}
