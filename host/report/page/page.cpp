// Embeds the page with the assembler's .incbin, as it is longer than a string literal may be.
#include "report/page/page.hpp"

asm(".pushsection .rodata\n"
    "benchdock_page: .incbin \"" BENCHDOCK_PAGE_FILE
    "\"\n"
    ".byte 0\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) char const benchdock_page[];

namespace benchdock::host {

std::string_view page_template() { return benchdock_page; }

}  // namespace benchdock::host
