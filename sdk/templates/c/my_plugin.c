/* Ranks and checks two ways to count the set bits of an array. */
#include <benchdock/abi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

BENCHDOCK_PLUGIN_NOTE("my_plugin", "0.1.0");

static bd_host const* api;

static int64_t count_by_shifting(unsigned char const* bytes, int64_t size) {
  int64_t bits = 0;
  for (int64_t i = 0; i < size; ++i) {
    for (unsigned rest = bytes[i]; rest != 0; rest >>= 1) bits += rest & 1;
  }
  return bits;
}

static int64_t count_by_clearing(unsigned char const* bytes, int64_t size) {
  int64_t bits = 0;
  for (int64_t i = 0; i < size; ++i) {
    for (unsigned rest = bytes[i]; rest != 0; rest &= rest - 1) ++bits;
  }
  return bits;
}

/* Returns the first byte of the suite's data, or EOF. */
static int read_letter(bd_state* state) {
  bd_value const* const folder = api->setting(state, "data_dir");
  char path[4096];
  snprintf(path, sizeof path, "%s/letter.txt", folder != NULL ? folder->as.text : "");
  FILE* const file = fopen(path, "r");
  if (file == NULL) return EOF;
  int const letter = fgetc(file);
  fclose(file);
  return letter;
}

static bd_status count_bits(void* user, bd_state* state) {
  (void)user;
  /* Set-up is untimed. */
  int64_t const size = api->parameter(state, "size")->as.integer;
  int const shifts = strcmp(api->parameter(state, "method")->as.text, "shift") == 0;
  int const letter = read_letter(state);
  if (letter == EOF) return api->fail(BD_ERROR, "cannot read letter.txt");
  unsigned char* const bytes = malloc((size_t)size);
  if (bytes == NULL) return api->fail(BD_SKIPPED, "not enough memory");
  memset(bytes, letter, (size_t)size);
  api->set_option(state, "items", api->parameter(state, "size"));

  /* The clock runs from one call of next_slice to the next. */
  int64_t bits = 0;
  for (int64_t count; (count = api->next_slice(state)) != 0;) {
    for (; count != 0; --count) {
      bits = shifts ? count_by_shifting(bytes, size) : count_by_clearing(bytes, size);
      /* Keeps the optimiser from dropping the work, or from doing it only once. */
      __asm__ volatile("" : : "r"(bits), "r"(bytes) : "memory");
    }
  }
  free(bytes);

  /* A variant that fails its check gets no time and no rank. */
  return bits == 3 * size ? BD_OK : api->fail(BD_WRONG, "each byte has three set bits");
}

bd_status benchdock_plugin_entry(bd_host const* host, bd_plugin* plugin) {
  api = host;
  bd_value const sizes[] = {{.kind = BD_INTEGER, .as.integer = 1000}};
  bd_value const methods[] = {{.kind = BD_TEXT, .as.text = "shift"},
                              {.kind = BD_TEXT, .as.text = "clear"}};
  bd_param const size = {.size = sizeof size,
                         .name = "size",
                         .doc = "number of bytes",
                         .values = {.kind = BD_LIST, .count = 1, .as.items = sizes},
                         .minimum = {.kind = BD_INTEGER, .as.integer = 1}};
  bd_param const method = {.size = sizeof method,
                           .name = "method",
                           .flags = BD_PARAM_VARIANTS,
                           .values = {.kind = BD_LIST, .count = 2, .as.items = methods}};
  bd_param const* const params[] = {&size, &method};
  bd_case const definition = {.size = sizeof definition,
                              .name = "count_bits",
                              .doc = "Counts the set bits of an array",
                              .params = params,
                              .param_count = 2,
                              .run = count_bits};
  return api->add_case(plugin, &definition);
}
