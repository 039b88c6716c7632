/* Builds a text file into the program, as a string. The path starts at the repository's root. */
#pragma once

#define EMBED(name, path)                                                                          \
    extern const char name[]; /* NOLINT(bugprone-macro-parentheses) */                             \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection")
