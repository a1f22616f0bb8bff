"""Imports go one way: from the top of LAYERS towards the bottom, and never in a circle."""

import ast
from graphlib import TopologicalSorter

from tests.support.processes import ROOT

PACKAGE = "scrapy_templates"
LAYERS = [
    "commands",
    "picker",
    "addon",
    "middlewares",
    "pipelines",
    "exporters",
    "exploring",
    "saving",
    "crawling",
    "report",
    "learning",
    "loader",
    "theme",
    "search",
    "canonical",
    "clues",
    "frame",
    "template",
    "extractor",
    "filters",
    "data",
    "markup",
    "spreadsheets",
    "item_classes",
    "urls",
    "mistakes",
    "errors",
]
FILES = {
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): file
    for file in (ROOT / PACKAGE).rglob("*.py")
}
del FILES[PACKAGE]  # It offers the public names of every layer, each on first use.
TREES = {module: ast.parse(file.read_text("utf-8")) for module, file in FILES.items()}


def running_nodes(node):
    """Every node, less those that only a type checker reads."""
    yield node
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from running_nodes(child)


def imports_of(module, walk=ast.walk):
    """The package's modules that it imports, inside functions too."""
    folder = list(FILES[module].relative_to(ROOT).parent.parts)
    found = set()
    for node in walk(TREES[module]):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            parents = folder[: len(folder) - node.level + 1] if node.level else []
            source = ".".join([*parents, node.module] if node.module else parents)
            for alias in node.names:
                found.add(f"{source}.{alias.name}" if f"{source}.{alias.name}" in FILES else source)
    return found & FILES.keys()


def layer_of(module):
    return module.split(".")[1]


def test_each_layer_imports_only_those_below_it():
    upward = [
        f"{module} imports {imported}"
        for module in FILES
        for imported in imports_of(module)
        if LAYERS.index(layer_of(imported)) < LAYERS.index(layer_of(module))
    ]
    assert upward == []
    assert {layer_of(module) for module in FILES} == set(LAYERS)


def test_no_modules_import_each_other_in_a_circle():
    graph = {module: imports_of(module, running_nodes) for module in FILES}
    assert f"{PACKAGE}.extractor" in graph[f"{PACKAGE}.frame.frame"]
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_only_frames_ask_whether_something_is_a_frame():
    asking = [
        module
        for module, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
        if "Frame" in ast.unparse(node.args[1]).split(" | ")
    ]
    assert {layer_of(module) for module in asking} == {"frame"}


def test_the_engines_insides_stay_behind_its_one_function():
    engine = f"{PACKAGE}.template.engine"
    importers = {
        module for module in FILES for each in imports_of(module) if each.startswith(f"{engine}.python")
    }
    outside = {module for module in importers if not module.startswith(engine)}
    # Explanations try one tag or text at a time, which no whole program can do.
    # Both test one tag or one text by the rules of markup, and run no program.
    assert outside == {f"{PACKAGE}.template.explanations.fitting", f"{PACKAGE}.template.json.readers"}
