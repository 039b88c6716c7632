/* Copies the arguments that hold pointers or descriptors of their own, or that are only counted.
 * shm/blocks.h has the order of their blocks. */
#pragma once

#include "tracer/copier.h"

void nested_copy_argv(struct copier *copier, uint64_t address);
void nested_count_environment(struct copier *copier, uint64_t address);
void nested_count_dirents(struct copier *copier, uint64_t address, uint64_t size);

void nested_copy_iovecs(struct copier *copier, uint64_t address, uint64_t count);
void nested_copy_message(struct copier *copier, uint64_t address, bool is_received);
void nested_copy_messages(struct copier *copier, uint64_t address, uint64_t count,
                          bool is_received);

void nested_copy_pollfds(struct copier *copier, uint64_t address, uint32_t count);
void nested_copy_fd_set(struct copier *copier, uint64_t address);
void nested_copy_fd_pair(struct copier *copier, uint64_t address);

void nested_copy_clone_args(struct copier *copier, uint64_t address);
void nested_copy_sigset_and_size(struct copier *copier, uint64_t address);
