/* What the plugin and the edited code know of each other. */
#ifndef SPIN_H
#define SPIN_H

#ifdef __cplusplus
extern "C" {
#endif

void spin(long count);
void set_up(void); /* Code may define this, and must define the next. */
void work(void);

#ifdef __cplusplus
}
#endif

/* The first keeps a function from being inlined, and the second hides a value from the optimiser.
 */
#define APART __attribute__((noinline))
#define HIDE(value)                    \
  ({                                   \
    __typeof__((value) + 0) v = value; \
    __asm__ volatile("" : "+r"(v));    \
    v;                                 \
  })

#endif
