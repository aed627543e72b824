"""copy_licences.py ENVIRONMENT BUNDLED: gathers the licences that the portable packages must carry.

BUNDLED holds libraries that were copied from the conda environment. BUNDLED/licences gets a folder
of texts for each package that they came from, and for each that is compiled in, with an index.
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

COMPILED_IN = {"eigen", "libboost-headers", "nlohmann_json", "pybind11"}
CHART_JS = Path("/usr/share/doc/libjs-chart.js/copyright")
# The LGPL and GCC's runtime exception only add to this text, which their packages leave out.
GPL_3 = Path("/usr/share/common-licenses/GPL-3")


def copy_texts(package: dict[str, Any], environment: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    texts = Path(package["extracted_package_dir"], "info/licenses")
    if texts.is_dir():
        shutil.copytree(texts, folder, dirs_exist_ok=True)
    for name in package["files"]:
        if name.startswith("share/licenses/"):
            shutil.copy(environment / name, folder)
    if not any(folder.iterdir()):
        sys.exit(f"copy_licences.py: the package {package['name']} has no licence text")
    if "GPL-3" in package["license"]:
        shutil.copy(GPL_3, folder)


def main(environment: Path, bundled: Path) -> None:
    licences = bundled / "licences"
    libraries = {f"lib/{file.name}" for file in bundled.glob("*.so*")}
    index = ["package\tversion\tlicence\tlibraries"]
    for record in sorted(environment.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        names = sorted(Path(name).name for name in libraries.intersection(package["files"]))
        if names or package["name"] in COMPILED_IN:
            copy_texts(package, environment, licences / package["name"])
            columns = [package[key] for key in ("name", "version", "license")]
            index.append("\t".join([*columns, " ".join(names)]))
    (licences / "chart.js").mkdir(exist_ok=True)
    shutil.copy(CHART_JS, licences / "chart.js")
    index.append("chart.js\t\tMIT\t")
    (licences / "index.tsv").write_text("\n".join(index) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
