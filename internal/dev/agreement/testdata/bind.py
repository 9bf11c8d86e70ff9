"""Says which names of a Python text mean one variable, by the compiler's symbol tables."""

import ast
import json
import re
import symtable
import sys
import warnings

warnings.simplefilter("ignore")
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp)


class AsGenerators(ast.NodeTransformer):
    """Since 3.12 only a generator expression keeps a table of its own, though all have the same scopes."""

    def visit(self, node):
        self.generic_visit(node)
        if not isinstance(node, COMPREHENSIONS):
            return node
        item = ast.Tuple([node.key, node.value], ast.Load()) if isinstance(node, ast.DictComp) else node.elt
        return ast.copy_location(ast.GeneratorExp(item, node.generators), node)


class Scope:
    def __init__(self, table, parent):
        self.table, self.parent, self.children = table, parent, table.get_children()

    def enter(self, name):
        """The walk meets the tables of one name in the compiler's order."""
        table = next(t for t in self.children if t.get_name() == name)
        self.children.remove(table)
        return Scope(table, self)


class Binder(ast.NodeVisitor):
    def __init__(self, text):
        tree = AsGenerators().visit(ast.parse(text))
        self.text, self.found, self.klass = text, [], ""
        first = 3 if text.startswith(b"\xef\xbb\xbf") else 0
        self.lines = [0, first] + [m.end() for m in re.finditer(rb"\r\n?|\n", text)]
        tree.body = [s for s in tree.body if getattr(s, "module", "") != "__future__" or self.future(s)]
        self.scope = self.top = Scope(symtable.symtable(ast.unparse(tree), "", "exec"), None)
        self.visit(tree)

    def future(self, statement):
        """Postponed annotations are in no table, so the import is turned into a plain one."""
        statement.module = "future"
        return True

    def start(self, node):
        return self.lines[node.lineno] + node.col_offset

    def end(self, node):
        return self.lines[node.end_lineno] + node.end_col_offset

    def note(self, name, start, binds):
        mangled = name
        if self.klass and name.startswith("__") and not name.endswith("__"):
            mangled = "_" + self.klass.lstrip("_") + name
        scope = self.scope
        symbol = scope.table.lookup(mangled)
        if symbol.is_free() or symbol.is_global() and scope.table.get_type() == "type parameters":
            sees_class = scope.table.get_type() == "type parameters"
            scope = scope.parent
            while scope.parent and not self.owns(scope, mangled, sees_class):
                scope, sees_class = scope.parent, False
        elif symbol.is_global() and not symbol.is_local():
            scope = self.top
        self.found.append((start, start + len(name.encode()), f"{scope.table.get_id()} {mangled}", binds))

    @staticmethod
    def owns(scope, name, sees_class):
        table = scope.table
        return (sees_class or table.get_type() != "class") and name in table.get_identifiers() and table.lookup(name).is_local()

    def search(self, name, start, binds=True):
        word = re.compile(rb"(?<![\w\x80-\xff])" + re.escape(name.encode()) + rb"(?![\w\x80-\xff])")
        self.note(name, word.search(self.text, start).start(), binds)

    def all(self, *nodes):
        for node in nodes:
            if node:
                self.visit(node)

    def generic(self, node, name):
        if node.type_params:
            self.scope = self.scope.enter(name)
            for parameter in node.type_params:
                self.search(parameter.name, self.start(parameter))

    def visit_Name(self, node):
        self.note(node.id, self.start(node), not isinstance(node.ctx, ast.Load))

    def visit_FunctionDef(self, node):
        outer, a, is_lambda = self.scope, node.args, isinstance(node, ast.Lambda)
        parameters = [p for p in [*a.posonlyargs, *a.args, a.vararg, a.kwarg, *a.kwonlyargs] if p]
        self.all(*a.defaults, *a.kw_defaults)
        if not is_lambda:
            self.search(node.name, self.start(node))
            self.all(*node.decorator_list)
            self.generic(node, node.name)
            self.all(*(p.annotation for p in parameters), node.returns)
        self.scope = self.scope.enter("lambda" if is_lambda else node.name)
        for p in parameters:
            self.note(p.arg, self.start(p), True)
        self.all(*([node.body] if is_lambda else node.body))
        self.scope = outer

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node):
        outer = self.scope, self.klass
        self.search(node.name, self.start(node))
        self.all(*node.decorator_list)
        self.generic(node, node.name)
        self.all(*node.bases, *node.keywords)
        self.scope, self.klass = self.scope.enter(node.name), node.name
        self.all(*node.body)
        self.scope, self.klass = outer

    def visit_TypeAlias(self, node):
        outer = self.scope
        self.visit(node.name)
        self.generic(node, node.name.id)
        self.scope = self.scope.enter(node.name.id)
        self.visit(node.value)
        self.scope = outer

    def visit_GeneratorExp(self, node):
        outer, first = self.scope, node.generators[0]
        self.visit(first.iter)
        self.scope = self.scope.enter("genexpr")
        self.all(first.target, *first.ifs, *node.generators[1:], node.elt)
        self.scope = outer

    def visit_Try(self, node):
        self.all(*node.body, *node.handlers, *node.orelse, *node.finalbody)

    def visit_Global(self, node):
        for name in node.names:
            self.search(name, self.start(node), False)

    visit_Nonlocal = visit_Global

    def visit_alias(self, node):
        if node.asname:
            self.note(node.asname, self.end(node) - len(node.asname.encode()), True)
        elif node.name != "*":
            self.note(node.name.split(".")[0], self.start(node), True)

    def visit_ExceptHandler(self, node):
        if node.name:
            self.search(node.name, self.end(node.type))
        self.generic_visit(node)

    def visit_MatchAs(self, node):
        name = getattr(node, "name", None) or getattr(node, "rest", None)
        if name:
            self.note(name, self.text.rindex(name.encode(), 0, self.end(node)), True)
        self.generic_visit(node)

    visit_MatchStar = visit_MatchMapping = visit_MatchAs


def bind(text):
    try:
        found = sorted(Binder(text).found)
    except (SyntaxError, ValueError, KeyError, StopIteration, AttributeError, RecursionError) as error:
        return {"error": repr(error)}
    declared = {variable for _, _, variable, binds in found if binds}
    return {"tokens": [{"start": s, "end": e, "kind": v} for s, e, v, _ in found if v in declared]}


print("{}", flush=True)
while header := sys.stdin.buffer.readline():
    print(json.dumps(bind(sys.stdin.buffer.read(int(header.split()[0])))), flush=True)
