"""Lists the API of the installed package.

It reads the source, which has the overloads and looks the same under every Python.
"""

import ast
from functools import cache
from importlib import import_module
from importlib.util import find_spec, resolve_name
from pathlib import Path
from pkgutil import iter_modules

import kmanifest

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# They do not change how a class is used.
PLUMBING = {"__init_subclass__", "__main__", "__module__", "__repr__", "__slots__"}
# Private types that public ones name.
IN_SIGNATURES = [
    ("kmanifest._inputs", "Inputs"),
    ("kmanifest._inputs", "Object"),
    ("kmanifest._jobs.predicates", "Predicate"),
    ("kmanifest._render.arguments", "RenderArguments"),
    ("kmanifest.protocol", "_Audience"),
    ("kmanifest.protocol", "_Found"),
]


def listing():
    inner = [module.name for module in iter_modules(kmanifest.__path__) if is_public(module.name)]
    modules = [
        "kmanifest",
        *(f"kmanifest.{name}" for name in inner),
        "pytest_kmanifest",
    ]
    exported = {}
    for module in modules:
        declared = {name for node in statements(module) for name in names_of(node) if is_public(name)}
        for name in sorted(getattr(import_module(module), "__all__", declared)):
            getattr(import_module(module), name)
            exported[f"{module}.{name}"] = resolve(module, name)
    exported |= {f"(not exported) {name}": (module, name) for module, name in IN_SIGNATURES}
    paths = {place: path for path, place in reversed(exported.items())}
    return [f"{path}  {fact}" for path, place in exported.items() for fact in facts(*place, paths)]


def is_public(name):
    return not name.startswith("_") or (name.endswith("__") and name not in PLUMBING)


@cache
def statements(module):
    source = Path(find_spec(module).origin)
    if source.suffix != ".py":
        source = source.with_name(f"{module.rpartition('.')[2]}.pyi")
    return flatten(ast.parse(source.read_text(encoding="utf-8")).body)


def flatten(body):
    """Takes what type checkers see of each `if`."""
    return [it for node in body for it in (flatten(node.body) if isinstance(node, ast.If) else [node])]


def names_of(node):
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return [node.name]
    targets = [node.target] if isinstance(node, ast.AnnAssign) else getattr(node, "targets", [])
    return [target.id for target in targets if isinstance(target, ast.Name)]


def resolve(module, name):
    """The module that declares a name, and the name there. `None` if it is not the package's."""
    if any(name in names_of(node) for node in statements(module)):
        return module, name
    first, _, rest = name.partition(".")
    for node in statements(module):
        for alias in node.names if isinstance(node, ast.ImportFrom) and node.level else []:
            source = resolve_name("." * node.level + (node.module or ""), find_spec(module).parent)
            if (alias.asname or alias.name) == first:
                return resolve(f"{source}.{alias.name}", rest) if rest else resolve(source, alias.name)
            if alias.name == "*" and name in import_module(source).__all__:
                return resolve(source, name)
    return None


def facts(module, name, paths):
    for node in (node for node in statements(module) if name in names_of(node)):
        if isinstance(node, ast.ClassDef):
            bases, members = contents(module, node, paths)
            yield f"class({', '.join([*bases, *map(ast.unparse, node.keywords)])})"
            yield from (fact for _, found in sorted(members.items()) for fact in found)
        elif isinstance(getattr(node, "value", None), ast.Subscript) and is_literal(node.value):
            yield from sorted(f"may be {ast.unparse(choice)}" for choice in node.value.slice.elts)
        else:
            yield describe(node)


def is_literal(subscript):
    return ast.unparse(subscript.value) == "Literal" and isinstance(subscript.slice, ast.Tuple)


def contents(module, definition, paths):
    """The public bases of a class, and its members with those of its private bases."""
    bases, inherited, own = [], {}, {}
    for base in definition.bases:
        place = resolve(module, ast.unparse(base).partition("[")[0])
        if place is None or place in paths:
            bases.append(paths.get(place, ast.unparse(base)))
            continue
        private = next(node for node in statements(place[0]) if place[1] in names_of(node))
        more_bases, members = contents(place[0], private, paths)
        bases, inherited = bases + more_bases, members | inherited
    for node in flatten(definition.body):
        for name in filter(is_public, names_of(node)):
            own.setdefault(name, []).append(describe(node))
    for name in filter(is_public, assigned_attributes(definition)):
        inherited.setdefault(name, [name])
    return bases, inherited | own


def assigned_attributes(definition):
    for node in ast.walk(definition):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield from [node.attr] if ast.unparse(node.value) == "self" else []


def describe(node):
    if isinstance(node, FUNCTIONS):
        words = [f"@{name}" for name in map(ast.unparse, node.decorator_list) if "advising(" not in name]
        words.append("async def" if isinstance(node, ast.AsyncFunctionDef) else "def")
        returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
        return f"{' '.join(words)} {node.name}({ast.unparse(node.args)}){returns}"
    if isinstance(node, ast.AnnAssign) and isinstance(node.value, ast.Call):
        return f"{ast.unparse(node.target)}: {ast.unparse(node.annotation)}"
    return ast.unparse(node)
