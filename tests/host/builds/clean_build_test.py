"""A property test: whatever is edited, benchdock measures what a clean build by hand gives.

It generates a project, makes a seeded series of edits, and after each compares the working tree
with an earlier commit. Each side's plugin must have the same code and data as one that is built
by hand from a fresh copy, with no wrapper and no cache. BENCHDOCK_TEST_SEEDS and
BENCHDOCK_TEST_EDITS ask for a longer run.
"""

import json
import os
import random
import shutil
import unittest
from pathlib import Path

from product import PROGRAM, SOURCE, ProductTest, execute, need

SEEDS = int(os.environ.get("BENCHDOCK_TEST_SEEDS", "1"))
EDITS = int(os.environ.get("BENCHDOCK_TEST_EDITS", "6"))
SECTIONS = (".text", ".rodata", ".data")
SDK = SOURCE / "sdk/include"

CMAKE = """cmake_minimum_required(VERSION 3.22)
project(p C)
file(GLOB parts parts/*.c)
set(DEFAULT {default} CACHE STRING "")
add_custom_command(OUTPUT made.h COMMAND sh ${{CMAKE_SOURCE_DIR}}/generate.sh > made.h)
add_library(parts STATIC ${{parts}} made.h)
set_property(TARGET parts PROPERTY POSITION_INDEPENDENT_CODE ON)
target_include_directories(parts PRIVATE early include ${{CMAKE_BINARY_DIR}}
                           {outside}/early {outside}/include)
target_compile_definitions(parts PRIVATE DEFAULT=${{DEFAULT}} RECIPE=${{RECIPE}} KNOB=$ENV{{KNOB}}
                           HERE="${{CMAKE_SOURCE_DIR}}")
target_compile_options(parts PRIVATE -Wa,-I${{CMAKE_SOURCE_DIR}})
add_library(suite MODULE suite.c)
set_target_properties(suite PROPERTIES PREFIX "")
target_include_directories(suite PRIVATE {sdk})
target_link_libraries(suite -Wl,--whole-archive parts -Wl,--no-whole-archive {outside}/libouter.a)
"""

# Like many Makefiles, this one knows nothing of headers, flags or libraries.
MAKE = """CFLAGS += -O2 -fPIC -Iearly -Iinclude -I. -I{outside}/early -I{outside}/include -I{sdk}
CFLAGS += -DDEFAULT={default} -DRECIPE=$(RECIPE) -DKNOB=$(KNOB) -DHERE='"$(CURDIR)"'
OBJECTS = suite.o $(patsubst %.c,%.o,$(sort $(wildcard $(CURDIR)/parts/*.c)))
suite.so: $(OBJECTS)
\t$(CC) -shared $^ -L{outside} -louter -o $@
$(OBJECTS): | made.h
made.h:
\tsh $(CURDIR)/generate.sh > $@
"""

# Each part is one of these, with a number of its own. They differ in how they can go stale.
PARTS = (
    "long {name}(long x) {{ return x * {number} + INNER + OUTER + MADE; }}",
    "long {name}(long x) {{ return x * DEFAULT + RECIPE * x * x + KNOB + {number}; }}",
    'char const* {name}(int x) {{ return x > {number} ? __FILE__ : HERE "/data"; }}',
    "void {name}(char* to) {{ __builtin_memcpy(to + {number}, __FILE__, sizeof __FILE__); }}",
    '__asm__(".section .rodata\\n.long {number}\\n.incbin \\"blob\\"\\n.previous");',
)
INCLUDES = '#include <inner.h>\n#include <outer.h>\n#include "made.h"\n'


class Project:
    def __init__(self, folder, uses_cmake, chance):
        self.top, self.outside = folder / "project", folder / "outside"
        self.uses_cmake, self.chance = uses_cmake, chance
        self.variables = {"XDG_CACHE_HOME": str(folder / "cache"), "GIT_CONFIG_GLOBAL": os.devnull}
        self.edits = [getattr(self, name) for name in dir(self) if name.startswith("edit_")]
        self.write("suite.c", (SOURCE / "tests/host/fixtures/priced.c").read_text())
        for index, text in enumerate(PARTS):
            self.write_part(f"part{index}", text)
        for edit in self.edits:
            edit()
        self.git("init", "--quiet")
        self.commit()

    def git(self, *words):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return execute("git", *identity, *words, cwd=self.top, env=self.variables).stdout.strip()

    def commit(self):
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Edit")

    def number(self):
        return self.chance.randrange(1000, 9999)

    def write(self, name, text):
        """Files outside the project keep one old time, as if they came from an archive."""
        path = self.top / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text + "\n")
        if self.top not in path.parents:
            os.utime(path, (1e9, 1e9))

    def write_part(self, name, text):
        self.write(f"parts/{name}.c", INCLUDES + text.format(name=name, number=self.number()))

    def add_or_remove(self, name, text):
        if (self.top / name).exists():
            (self.top / name).unlink()
        elif self.chance.random() < 0.7:
            self.write(name, text)

    def edit_source(self):
        index = self.chance.randrange(len(PARTS))
        self.write_part(f"part{index}", PARTS[index])

    def edit_list_of_sources(self):
        self.add_or_remove("parts/more.c", f"int more(void) {{ return {self.number()}; }}")

    def edit_header(self):
        self.write("include/inner.h", f"#define INNER {self.number()}")

    def edit_earlier_header(self):
        self.add_or_remove("early/inner.h", f"#define INNER {self.number()}")

    def edit_embedded_file(self):
        self.write("blob", str(self.number()))

    def edit_generator(self):
        inputs = f'$(cat "$(dirname "$0")/input") + $(cat {self.outside}/input)'
        self.write("generate.sh", f'echo "#define MADE ({inputs} + {self.number()})"')

    def edit_generator_input(self):
        self.write("input", str(self.number()))

    def edit_generator_input_outside(self):
        self.write(self.outside / "input", str(self.number()))

    def edit_header_outside(self):
        self.write(self.outside / "include/outer.h", f"#define OUTER {self.number()}")

    def edit_earlier_header_outside(self):
        self.add_or_remove(self.outside / "early/outer.h", f"#define OUTER {self.number()}")

    def edit_library_outside(self):
        self.write(self.outside / "outer.c", f"double cost(void) {{ return {self.number()}; }}")
        execute("sh", "-c", "cc -fPIC -c outer.c && ar rcs libouter.a outer.o", cwd=self.outside)

    def edit_build_file(self):
        name, text = ("CMakeLists.txt", CMAKE) if self.uses_cmake else ("Makefile", MAKE)
        self.write(name, text.format(default=self.number(), outside=self.outside, sdk=SDK))

    def edit_recipe(self):
        self.setting = f"RECIPE={self.number()}"
        how = f"cmake: [-D{self.setting}]" if self.uses_cmake else f"command: make {self.setting}"
        self.write("benchdock.yaml", f"build: {{layouts: 1, {how}}}")

    def edit_environment(self):
        self.variables["KNOB"] = str(self.number())

    def build_by_hand(self, commit, place):
        """Builds the commit, or else the working tree, with the one flag that changes layout."""
        source, build = place / "source", place / "build"
        shutil.copytree(self.top, source)
        if commit:
            execute("git", "clean", "-qfd", cwd=source)
            execute("git", "checkout", "-qf", commit, cwd=source)
        variables = self.variables | {"CFLAGS": "-ffunction-sections -fdata-sections"}
        if self.uses_cmake:
            options = ("-DCMAKE_BUILD_TYPE=Release", f"-D{self.setting}", "-GNinja")
            execute("cmake", "-S", source, "-B", build, *options, env=variables)
            execute("cmake", "--build", build, env=variables)
        else:
            execute("make", self.setting, cwd=source, env=variables)


class CleanBuilds(ProductTest):
    def contents(self, plugin):
        options = (f"--dump-section={name}={self.folder / name}" for name in SECTIONS)
        execute("objcopy", *options, plugin, self.folder / "copy")
        return [(self.folder / name).read_bytes() for name in SECTIONS]

    def check_side(self, project, commit, plugin, history):
        """Code holds its folder's path, so the build by hand takes that folder's place."""
        measured = self.contents(plugin)
        place = plugin.parents[1]
        aside = place.rename(self.folder / "aside")
        project.build_by_hand(commit, place)
        expected = self.contents(plugin)
        shutil.rmtree(place)
        aside.rename(place)
        self.assertTrue(measured == expected, f"{commit or 'the working tree'} after {history}")

    def check_series(self, uses_cmake, seed):
        chance = random.Random(2 * seed + uses_cmake)
        project = Project(self.folder / str(seed), uses_cmake, chance)
        history = [f"seed {seed}"]
        for _ in range(EDITS):
            base = project.git("rev-parse", "HEAD")
            for edit in chance.sample(project.edits, chance.randint(1, 2)):
                edit()
                history.append(edit.__name__)
            words = ("compare", base, "--fail-on=failed", "--time=1ms", "--format=json")
            done = execute(PROGRAM, *words, cwd=project.top, env=project.variables)
            plugins = json.loads(done.stdout)["context"]["plugins"]
            for commit, plugin in zip((base, None), plugins, strict=True):
                self.check_side(project, commit, Path(plugin["path"]), history)
            if chance.random() < 0.3:
                project.commit()

    def test_cmake(self):
        for seed in range(SEEDS):
            self.check_series(True, seed)

    def test_make(self):
        for seed in range(SEEDS):
            self.check_series(False, seed)


if __name__ == "__main__":
    need("git", "cmake", "ninja", "make", "ccache", "objcopy")
    unittest.main()
