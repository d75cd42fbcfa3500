import collections
import graphlib
import re
import subprocess

from conftest import BUILD, ROOT, capsync

CMAKE = (ROOT / "CMakeLists.txt").read_text()
TYPE_NAME = r"^(?:(?:typedef .*)?\} |typedef \w+ (?:\w+ )?)(\w+)(?: __attribute__.*)?;"


def test_folders_include_in_one_direction():
    layers = re.search(r"set\(layers ([^)]*)\)", CMAKE)[1].split() + ["cli", "mpi"]
    assert set(layers) == {folder.name for folder in (ROOT / "src").iterdir()}
    for place, layer in enumerate(layers):
        for path in (ROOT / "src" / layer).rglob("*.[ch]"):
            included = set(re.findall(r'#include "(\w+)/', path.read_text()))
            assert included <= set(layers[:place + 1]), path


def test_no_two_modules_need_each_other():
    needs = collections.defaultdict(set)
    for path in (ROOT / "src").rglob("*.[ch]"):
        module = str(path.relative_to(ROOT / "src").with_suffix(""))
        needs[module] |= set(re.findall(r'#include "(.*)\.h"', path.read_text())) - {module}
    assert set(graphlib.TopologicalSorter(needs).static_order()) == set(needs)


def test_a_type_name_has_one_meaning():
    # A set, as a header that the kernel shares may define a type once for each language.
    names = collections.Counter(
        name for path in (ROOT / "src").rglob("*.[ch]")
        for name in set(re.findall(TYPE_NAME, path.read_text(), re.MULTILINE)))
    assert len(names) > 100 and not [name for name, count in names.items() if count > 1]


def test_source_files_that_the_docs_name_exist():
    for page in ("model.md", "stepper.md", "contributing.md", "gpu.md"):
        for name in re.findall(r"`(?:src/)?([\w/]+\.[ch])`", (ROOT / "docs" / page).read_text()):
            assert any((ROOT / "src").rglob(name)), (page, name)


def test_the_library_exports_its_header_and_nothing_else():
    header = (ROOT / "include/capsync/capsync.h").read_text()
    declared = set(re.findall(r"^CAPSYNC_API [^(]*?(\w+)\(", header, re.MULTILINE))
    symbols = subprocess.check_output(
        ["nm", "--dynamic", "--defined-only", "--format=posix", BUILD / "libcapsync.so"], text=True)
    assert declared and {line.split()[0] for line in symbols.splitlines()} == declared


def test_the_citation_the_wheel_and_the_docs_name_this_version():
    cited = re.search(r"^version: (.*)", (ROOT / "CITATION.cff").read_text(), re.MULTILINE)[1]
    assert cited in capsync("--version").stdout.split()
    assert f'\nversion = "{cited}"' in (ROOT / "pyproject.toml").read_text()
    assert f"\n## {cited}\n" in (ROOT / "docs/releases.md").read_text()


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text()):
            path = page.parent / (target or page.name)
            assert path.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-")
                                  for text in headings], (page, anchor)
