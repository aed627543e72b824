/* Notices when two live programs write the same file or bind the same port, as two builds of one
 * benchmark do. Each would then spoil the other's work. */
#ifndef BENCHDOCK_CLAIMS_H
#define BENCHDOCK_CLAIMS_H

#include <stdint.h>

/* `common_file` is a descriptor for a file that all the programs have open, and stays open.
 * `*has_collided` is set to 1 at a collision. If that pointer is null, nothing is noticed. */
void watch_claims(int common_file, int64_t volatile* has_collided);

#endif
