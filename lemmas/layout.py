"""Long statements, one condition to a line. The notation is Python's syntax, so `ast` finds their parts."""

import ast
from collections.abc import Iterator

WIDTH = 112
INDENT = "    "


def laid_out(statements: list[str], width: int = WIDTH) -> list[str]:
    """Quantifiers and implications become headings. Every formula keeps the text that proofcheck printed."""
    source = " and ".join(f"({statement})" for statement in statements)
    return _Layout(source).lines(ast.parse(source, mode="eval").body, width)


class _Layout:
    def __init__(self, source: str) -> None:
        self._source = source

    def lines(self, statement: ast.expr, width: int) -> list[str]:
        lines: list[str] = []
        has_room = False  # plain formulas share a line, but never with a heading, whose scope would be unclear
        for part in _conjuncts(statement):
            headed = self._heading(part)
            if headed:
                heading, body = headed[0], self.lines(headed[1], width - len(INDENT))
                joined = f"{heading}  {body[0]}"
                fits = len(body) == 1 and len(joined) <= width
                lines += [joined] if fits else [heading, *(INDENT + line for line in body)]
            elif has_room and len(longer := f"{lines[-1]};  {self._text(part)}") <= width:
                lines[-1] = longer
            else:
                lines.append(self._text(part))
            has_room = not headed
        return lines

    def _heading(self, statement: ast.expr) -> tuple[str, ast.expr] | None:
        """Words for the outermost operation, and what it applies to."""
        match _call(statement):
            case "almost_surely", [body]:
                return "almost surely:", body
            case "implies", [premise, body]:
                return f"if {self._text(premise)}:", body
            case "forall", [body, ast.Tuple([name, low, high])]:
                name_, first, last = map(self._text, (name, low, high))
                return f"for {name_} >= {first}:" if last == "oo" else f"for {name_} = {first}..{last}:", body
            case "exists", [inner, ast.Tuple([ast.Name(start), _])] if large := _from_then_on(inner, start):
                return f"for all large {large[0]}:", large[1]
            case "forall" | "exists" as quantifier, [_, ast.Tuple([_, _])]:
                kinds: dict[str, list[str]] = {}
                while (call := _call(statement))[0] == quantifier:
                    match call[1]:
                        case [body, ast.Tuple([name, kind])]:
                            kinds.setdefault(self._text(kind), []).insert(0, self._text(name))
                            statement = body
                        case _:
                            break
                declared = " and ".join(f"{kind} {', '.join(names)}" for kind, names in kinds.items())
                return f"{'for all' if quantifier == 'forall' else 'for some'} {declared}:", statement
        return None

    def _text(self, part: ast.expr) -> str:
        return str(ast.get_source_segment(self._source, part))


def _call(statement: ast.expr) -> tuple[str, list[ast.expr]]:
    match statement:
        case ast.Call(ast.Name(name), arguments):
            return name, arguments
    return "", []


def _conjuncts(statement: ast.expr) -> Iterator[ast.expr]:
    if isinstance(statement, ast.BoolOp) and isinstance(statement.op, ast.And):
        for part in statement.values:
            yield from _conjuncts(part)
    else:
        yield statement


def _from_then_on(statement: ast.expr, start: str) -> tuple[str, ast.expr] | None:
    """The index and the body of forall(body, (index, start, oo)), if the body does not mention `start`."""
    match _call(statement):
        case "forall", [body, ast.Tuple([ast.Name(index), ast.Name(low), ast.Name("oo")])] if low == start:
            if not any(isinstance(part, ast.Name) and part.id == start for part in ast.walk(body)):
                return index, body
    return None
